import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { build } from "tsup";
import { beforeAll, expect, it } from "vitest";
import { collect, draft, open, temporaryPath } from "./support.js";

const here = (path: string) => fileURLToPath(new URL(path, import.meta.url));
// Inside the package, so that the bundle finds the native driver.
const outDir = here("../node_modules/.cache/test");

beforeAll(() =>
  build({
    entry: { writer: here("writer.ts") },
    outDir,
    tsconfig: here("../tsconfig.json"),
    format: "esm",
    target: "node20",
    external: ["@photostructure/sqlite"],
    noExternal: [/^@joan-agents/],
    config: false,
    silent: true,
  }),
);

/** Resolves, once the process has loaded, with a function that lets it start. */
async function writer(args: string[], launcher: string[] = []) {
  const [command, ...rest] = [...launcher, process.execPath, `${outDir}/writer.js`, ...args];
  const child = spawn(command, rest, { stdio: ["pipe", "pipe", "inherit"] });
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  await lines.next();
  return async () => {
    child.stdin.end();
    return JSON.parse((await lines.next()).value);
  };
}

it("lets four processes create one board at once and write to it, losing nothing", async () => {
  const path = temporaryPath();
  const writers = await Promise.all(["a", "b", "c", "d"].map((name) => writer([path, name, "50"])));
  expect(await Promise.all(writers.map((start) => start()))).toEqual(Array(4).fill({ saved: 50 }));

  const board = open(path);
  const tasks = await collect(board.listTasks({}));
  const { comments, tags } = await board.getTask("shared");
  expect([tasks.length, comments.length, tags.length]).toEqual([201, 200, 200]);
  expect((await board.describe()).columns).toHaveLength(3);
  const times = comments.map(({ createdAt }) => createdAt);
  expect(times).toEqual(times.toSorted());
  expect(new Set([...times, ...tasks.map(({ createdAt }) => createdAt)]).size).toBe(401);
});

it("notices what another process writes", async () => {
  const path = temporaryPath();
  const stop = new AbortController();
  const changes = open(path).watch({ signal: stop.signal });
  await (await writer([path, "a", "1"]))();
  const seen = [];
  for await (const { taskIds } of changes) {
    seen.push(...taskIds);
    stop.abort();
  }
  expect(seen).toEqual(["T-1", "shared"]);
});

it.skipIf(process.platform === "win32")("says when there is no room, and keeps what was saved", async () => {
  const path = temporaryPath();
  // A cap on the size of files stands in for a full disk.
  const start = await writer(
    [path, "a", "1000", "100000"],
    ["sh", "-c", 'ulimit -f 2000 && exec "$@"', "sh"],
  );
  const { saved, kind, message } = await start();
  expect(kind).toBe("unavailable");
  expect(message).toMatch(/is full.*Free some space/);
  expect(saved).toBeGreaterThan(0);

  const board = open(path);
  expect(await board.listComments("shared")).toSatisfy(({ length }) => length >= saved);
  expect(await board.createTask(draft("With room again"))).toMatchObject({ title: "With room again" });
});
