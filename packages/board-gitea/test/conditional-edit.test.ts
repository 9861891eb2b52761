import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { giteaBoard } from "../src/index.js";

// The real Gitea of the other tests is 1.25, which has no `content_version`.
test("an edit between the read and the write of a description is kept", async () => {
  const time = "2026-01-31T09:30:00Z";
  const issue = {
    ...{ number: 1, html_url: "", title: "Export", body: "First", content_version: 0, state: "open" },
    ...{ labels: [], comments: 0, created_at: time, updated_at: time, user: { id: 1, login: "owner" } },
  };
  const edit = (body: string) => Object.assign(issue, { body, content_version: issue.content_version + 1 });
  const server = createServer(async (request, response) => {
    const sent = request.method === "PATCH" && (await json(request));
    const isStale = sent && (sent.content_version ?? issue.content_version) !== issue.content_version;
    if (sent && !isStale) edit(sent.body);
    response.writeHead(isStale ? 409 : 200).end(JSON.stringify(issue));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  const board = giteaBoard({
    apiUrl: `http://127.0.0.1:${server.address().port}`,
    token: "dummy",
    repo: "owner/shop",
  });

  const overtaken = board.setBlock("1", (text) => {
    edit("A person's edit");
    return `${text} and a checklist`;
  });
  await expect(overtaken).rejects.toThrow("Someone edited the description");
  await board.setBlock("1", (text) => `${text} and a checklist`);
  expect(issue.body).toBe("A person's edit and a checklist");
});
