import { expect, test } from "vitest";
import { setUp } from "./support/board.js";
import { refusal } from "./support/server.js";

test("the feed has an edited comment's issue, and no pull request", async () => {
  const { github, board } = await setUp();
  const [edited, pull] = [await github.addIssue(), await github.addIssue(), await github.addIssue()];
  const comment = await github.addComment(edited, "first");
  github.pullRequests.add(Number(pull));
  await new Promise((resolve) => setTimeout(resolve, 5));
  const since = new Date().toISOString();
  await github.act("writer", "PATCH", `/issues/comments/${comment.id}`, { body: "second" });
  await github.act("acme", "PATCH", `/issues/${pull}`, { title: "Renamed" });

  expect((await board.listChanges(since)).taskIds).toEqual([edited]);
  expect(github.requests).toHaveLength(2);
});

test("an issue of another repository is no relation, though its number exists here", async () => {
  const { github, board } = await setUp();
  const id = await github.addIssue({}, "passer-by");
  const theirs = {
    ...(await github.act("acme", "GET", `/issues/${id}`)),
    repository_url: `${github.apiUrl}/repos/acme/site`,
  };
  github.failNext({ status: 200, body: theirs }, { on: /parent/ });
  github.failNext({ status: 200, body: { items: [theirs] } }, { on: /search/ });

  expect(await board.getRelations(id)).toEqual({ children: [], blockers: [] });
  expect(await board.searchTasks({ words: ["task"], limit: 5 })).toEqual([]);
  expect((await board.getTask(id)).reporterId).toBe("passer-by");
});

test("a second parent, or a server without the routes, is a link that cannot be held", async () => {
  const { github, board } = await setUp();
  const [child, first, second] = [await github.addIssue(), await github.addIssue(), await github.addIssue()];
  expect(await board.linkTask(child, { kind: "parent", taskId: first })).toBe(true);
  expect(await board.linkTask(child, { kind: "parent", taskId: second })).toBe(false);

  github.failNext(refusal(404, "Not Found"), { on: /parent|sub_issues|dependencies/, times: Infinity });
  expect(await board.linkTask(child, { kind: "blocker", taskId: first })).toBe(false);
});
