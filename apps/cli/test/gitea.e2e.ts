import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { skipGitea, startGitea } from "../../../packages/board-gitea/test/support/gitea.js";
import { commit, git } from "../../../packages/codebase/test/tree.js";
import { workspace } from "./support/cli.js";
import { serve, until } from "./support/serve.js";
import { COMPLETE, REPOSITORY } from "./support/soak.js";

describe.skipIf(skipGitea)("a real Gitea", () => {
  let gitea: Awaited<ReturnType<typeof startGitea>>;
  beforeAll(async () => {
    gitea = await startGitea();
  });
  afterAll(() => gitea?.stop());

  /** A public repository that `init` has set up. */
  async function setUp(apiUrl = gitea.url) {
    const { repo, act, say } = await gitea.addRepository();
    const cli = workspace(REPOSITORY, { GITEA_TOKEN: gitea.tokens.bot });
    commit(cli.directory);
    git(cli.directory, "remote", "add", "origin", `${apiUrl}/${repo}.git`);
    const init = await cli.json([
      "init",
      "--board=gitea",
      `--api-url=${apiUrl}`,
      `--repo=${repo}`,
      "--llm=none",
    ]);

    /** Files an issue, and lets the agents at it. */
    async function file(login: string, title: string, body: string): Promise<number> {
      const { number } = await act(login, "POST", "/issues", { title, body });
      await act("writer", "POST", `/issues/${number}/labels`, { labels: [init.onlyTag] });
      return number;
    }

    /** `posts` are the kinds in the footers of the agents' comments. How many notices there are depends on timing. */
    async function read(id: number) {
      const { body, labels } = await act("owner", "GET", `/issues/${id}`);
      const comments = (await act("owner", "GET", `/issues/${id}/comments`)).map((comment) => comment.body);
      const posts = comments.flatMap(
        (text) => /^<!-- joan-agents · v1 · (?!notice)(\S+)/m.exec(text)?.[1] ?? [],
      );
      const names = labels.map(({ name }) => name).filter((name) => name !== init.onlyTag);
      return { body, labels: names.sort(), posts, comments };
    }
    const reaches = (id: number, state: object) =>
      until(async () => expect(await read(id)).toMatchObject(state));
    return { repo, cli, act, say, file, read, reaches };
  }

  test("webhooks take a stranger's issue to the hand-over, which no passer-by can approve", async () => {
    const { cli, act, say, file, read, reaches } = await setUp();
    const secret = "the-webhook-secret";
    const server = await serve(cli, [], { GITEA_WEBHOOK_SECRET: secret });
    await act("owner", "POST", "/hooks", {
      type: "gitea",
      active: true,
      events: ["issues", "issue_comment"],
      config: { url: `${server.url}/webhooks/gitea`, content_type: "json", secret },
    });

    // The next poll is ten minutes away, so only a delivery can move the task.
    const id = await file("stranger", "Export invoices", "Make it better. TBD");
    await reaches(id, { labels: ["Analyse", "Needs-Clarification"], posts: ["questions"] });
    await say("stranger", id, COMPLETE);
    const waiting = { labels: ["Analyse", "Plan-Pending-Approval"], posts: ["questions", "ready", "plan"] };
    await reaches(id, waiting);

    const plan = (await read(id)).comments.at(-1);
    const forged = new FormData();
    forged.set("attachment", new Blob([plan.replaceAll("DEV-1: ", "DEV-1: Forged. ")]), `plan-${id}.md`);
    await act("stranger", "POST", `/issues/${id}/assets`, forged);
    for (const login of ["stranger", "reader"]) await say(login, id, "@approve-plan");
    await until(async () => {
      expect((await read(id)).comments.at(-1)).toMatch(/^Only people with write access/);
      expect(await server.api(`/tasks/${id}`)).toMatchObject({ state: "needs-review" });
    });

    await say("writer", id, "@revise-plan Cover a month with no invoices too.");
    await reaches(id, { ...waiting, posts: [...waiting.posts, "plan"] });
    await say("writer", id, "LGTM, @approve-plan");
    await reaches(id, { labels: ["Development", "Planned"], posts: [...waiting.posts, "plan", "closing"] });
    const { body, comments } = await read(id);
    expect(body).toMatch(/^Make it better\. TBD\n.*- \[ \] DEV-1/s);
    expect(body).not.toContain("Forged");
    expect(comments.at(-1)).toContain("Approved by writer");

    expect((await server.stop()).code).toBe(0);
    expect((await cli.json(["doctor"])).checks.filter(({ level }) => level !== "ok")).toEqual([]);
  });

  test("the right people are notified, and a lead sees who is waited for, what collides and what is merged", async () => {
    const { repo, cli, act, say, file, read } = await setUp();
    async function notified(login: string): Promise<string[]> {
      const headers = { Authorization: `token ${gitea.tokens[login]}` };
      const threads = await (
        await fetch(`${gitea.url}/api/v1/repos/${repo}/notifications`, { headers })
      ).json();
      return threads.map(({ subject }) => subject.title);
    }
    const asked = await file("stranger", "Tidy the shop", "Make it better. TBD");
    const first = await file("writer", "Export invoices for shop 1", COMPLETE);
    await act("owner", "PATCH", `/issues/${first}`, { assignees: ["writer"] });
    await cli.json(["run"]);
    expect((await read(asked)).comments.at(-1)).toContain("Cc: @stranger\n");
    expect((await read(first)).comments.at(-1)).toContain("Cc: @writer\n");
    await say("writer", first, "@approve-plan");

    // This approver has nothing else to do with the issue, so only the mention can notify them.
    const path = join(cli.directory, ".joan-agents.json");
    const config = JSON.parse(readFileSync(path, "utf8"));
    await cli.json(["run"]);
    config.workflow.approvers = ["reader"];
    writeFileSync(path, JSON.stringify(config));
    const second = await file("writer", "Export invoices for shop 2", COMPLETE);
    await cli.json(["run"]);
    await until(async () => expect(await notified("reader")).toEqual(["Export invoices for shop 2"]));
    expect((await read(second)).comments.at(-1)).toContain(`same files:** #${first} (`);

    const conflicts = [{ id: `${first}`, key: `#${first}` }];
    expect(await cli.json(["status"])).toMatchObject({
      tasks: [{ people: ["stranger"] }, { state: "needs-review", conflicts }],
      handedOver: [{ people: ["writer"], build: { state: "ready" } }],
    });
    expect((await cli.json(["task", "brief", `${first}`])).markdown).toContain(`Closes #${first}`);
    git(cli.directory, "commit", "--allow-empty", "-m", `Export invoices. Closes #${first}`);
    expect((await cli.json(["status"])).handedOver).toMatchObject([{ build: { state: "merged" } }]);
    await act("owner", "PATCH", `/issues/${first}`, { state: "closed" });
    expect(await cli.json(["report"])).toMatchObject({
      tasks: { analysed: 3, closed: 1 },
      plans: { written: 2, approved: 1, approvedFirstTime: 1 },
    });
  });

  /** Passes requests on to Gitea. `onWrite` is awaited after a write has landed, and before it is acknowledged. */
  async function startRelay(onWrite: () => unknown): Promise<string> {
    const relay = createServer(async (request, response) => {
      const { method, url, headers } = request;
      const body = method === "GET" ? undefined : await buffer(request).catch(() => undefined);
      const reply = await fetch(gitea.url + url, { method, headers, body });
      const text = await reply.text();
      if (method !== "GET") await onWrite();
      response.writeHead(reply.status, Object.fromEntries(reply.headers)).end(text);
    }).listen(0, "127.0.0.1");
    onTestFinished(() => void relay.close());
    await once(relay, "listening");
    return `http://127.0.0.1:${relay.address().port}`;
  }

  test("runs that get kill -9 in mid-pass leave what a clean run leaves", async () => {
    let onWrite = (): unknown => undefined;
    const { cli, say, file, read } = await setUp(await startRelay(() => onWrite()));

    /** Kills each run at its third write, until one ends by itself. Resolves with the number of kills. */
    async function runAndKill(): Promise<number> {
      const run = cli.spawn(["run"]);
      let writes = 0;
      onWrite = () => ++writes === 3 && run.stop("SIGKILL");
      const { code, stderr } = await run.done;
      expect(code ?? 0, stderr).toBe(0);
      return code === null ? 1 + (await runAndKill()) : 0;
    }

    const [clean, killed] = [1, 2];
    await file("writer", "Export invoices for shop 1", COMPLETE);
    await cli.json(["run"]);
    await say("writer", clean, "@approve-plan");
    await cli.json(["run"]);

    await file("writer", "Export invoices for shop 2", COMPLETE);
    expect(await runAndKill()).toBeGreaterThan(0);
    await say("writer", killed, "@approve-plan");
    expect(await runAndKill()).toBeGreaterThan(0);

    const { labels, posts, body } = await read(clean);
    expect(posts).toEqual(["ready", "plan", "closing"]);
    expect(await read(killed)).toMatchObject({ labels, posts, body: body.replace(/(shop.)1/g, "$12") });
  });
});
