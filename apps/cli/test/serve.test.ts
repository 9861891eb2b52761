import { expect, test } from "vitest";
import { localProject, serve, until } from "./support/serve.js";

test("serve judges what is there and what another process adds, logs JSON, and stops cleanly", async () => {
  const project = await localProject();
  await project.json(["task", "add", "--title", "Make it faster"]);
  const server = await serve(project);
  expect(server.url).toBe(`http://127.0.0.1:${server.port}`);
  expect(server.link).toBe(`${server.url}/#token=${server.token}`);
  expect((await fetch(`${server.url}/healthz`)).status).toBe(200);
  expect((await fetch(`${server.url}/api/tasks`)).status).toBe(401);

  await project.json(["task", "add", "--title", "Make it nicer"]);
  const asked = { column: "Analyse", tags: ["Needs-Clarification"] };
  await until(async () =>
    expect(await server.api("/tasks")).toMatchObject([
      { title: "Make it faster", ...asked },
      { title: "Make it nicer", ...asked },
    ]),
  );

  const second = await project.run(["serve", "--port", "0"]);
  expect(second).toMatchObject({
    code: 1,
    stdout: "",
    stderr: expect.stringContaining(`process ${process.pid}`),
  });

  const { code, stdout, stderr } = await server.stop();
  expect(code).toBe(0);
  expect(JSON.parse(stdout).url).toBe(server.url);
  expect(stderr).not.toContain(server.token);
  const log = stderr
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(log).toContainEqual(
    expect.objectContaining({ level: "info", type: "task", outcome: "needs-clarification" }),
  );
  expect(log.at(-1).message).toMatch(/^Stopped/);
});

test("with --no-agents, the code is still shown, masked and under the access rules", async () => {
  const secret = `ghp_${"a1".repeat(18)}`;
  const project = await localProject({ "src/key.ts": `const key = "${secret}";\n`, ".env": "KEY=1" });
  const { api, stop } = await serve(project, ["--no-agents"]);
  expect((await api("/source?path=src/key.ts")).text).toBe('const key = "[secret masked]";');
  await expect(api("/source?path=.env")).rejects.toThrow(/422.*off limits/);
  await stop();
});

test("a token from the environment is used and never printed, and --no-agents leaves the judging to others", async () => {
  const project = await localProject();
  const token = "a-token-from-the-environment";
  const server = await serve(project, ["--no-agents"], { JOAN_AGENTS_TOKEN: token });
  const { id } = await server.api("/tasks", { title: "Make it faster" });

  expect((await project.json(["ba"])).tasks).toMatchObject([{ id, outcome: "needs-clarification" }]);
  expect(await server.api(`/tasks/${id}`)).toMatchObject({ state: "needs-answer" });
  const { code, stdout, stderr } = await server.stop();
  expect([code, server.link]).toEqual([0, `${server.url}/`]);
  expect(stdout + stderr).not.toContain(token);
});
