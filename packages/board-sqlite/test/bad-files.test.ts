import { chmodSync, copyFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import definition, { sqliteBoard } from "@joan-agents/board-sqlite";
import { InputError } from "@joan-agents/core";
import { DatabaseSync } from "@photostructure/sqlite";
import { expect, it } from "vitest";
import { collect, draft, open, temporaryPath } from "./support.js";

function sql(path: string, statements: string) {
  const database = new DatabaseSync(path);
  database.exec(statements);
  database.close();
}

async function savedBoard() {
  const path = temporaryPath();
  const board = sqliteBoard({ path });
  await board.importTasks(
    Array.from({ length: 200 }, (_, id) => ({ ...draft("Row", "x".repeat(500)), id: `${id}` })),
  );
  await board.close();
  // The main file alone holds the whole board once it is closed.
  const copy = temporaryPath();
  copyFileSync(path, copy);
  return copy;
}

async function expectRefused(path: string, message: RegExp) {
  const before = readFileSync(path);
  const error = await (async () => collect(open(path).listTasks({})))().catch((error) => error);
  expect(error).toBeInstanceOf(InputError);
  expect(error.message).toMatch(message);
  expect(error.message).toContain(path);
  expect(readFileSync(path).equals(before)).toBe(true);
}

it.each(["x", "my notes", "a,b\n".repeat(5000)].map((text) => [text.length, text]))(
  "leaves a text file of %i bytes alone",
  async (_, text) => {
    const path = temporaryPath();
    writeFileSync(path, text);
    await expectRefused(path, /is not a joan-agents board/);
  },
);

it.each(["CREATE TABLE tasks (id)", "PRAGMA application_id = 7"])(
  "leaves another program's database alone: %s",
  async (statement) => {
    const path = temporaryPath();
    sql(path, statement);
    await expectRefused(path, /is not a joan-agents board/);
  },
);

it("leaves a newer version's board alone", async () => {
  const path = await savedBoard();
  sql(path, "PRAGMA user_version = 99");
  await expectRefused(path, /newer joan-agents.*Upgrade/);
});

it("stops writing when a newer version upgrades the open file", async () => {
  const path = temporaryPath();
  const board = open(path);
  sql(path, "PRAGMA user_version = 99");
  await expect(board.createTask(draft("Title"))).rejects.toThrow(/newer joan-agents/);
});

it.each([
  ["cut short", (bytes: Buffer) => bytes.subarray(0, bytes.length / 2)],
  ["overwritten in the middle", (bytes: Buffer) => bytes.fill(0xff, 60_000, 90_000)],
])("says that a board is damaged when it was %s, and never reads it as a shorter one", async (_, damage) => {
  const path = await savedBoard();
  writeFileSync(path, damage(readFileSync(path)));
  await expectRefused(path, /is damaged/);
});

it("takes an empty file for a new board", async () => {
  const path = temporaryPath();
  writeFileSync(path, "");
  expect((await open(path).describe()).columns).toHaveLength(3);
});

it("names a path that is a folder, or lies under a file", () => {
  const path = temporaryPath();
  mkdirSync(path);
  expect(() => open(path)).toThrow(/Cannot write to the board .*Check that it is a file/);
  writeFileSync(join(path, "file"), "");
  expect(() => open(join(path, "file", "board.db"))).toThrow(InputError);
});

it.skipIf(process.platform === "win32").each(["board.db", "new.db", "new/board.db"])(
  "names a read-only folder, for %s",
  async (name) => {
    const folder = dirname(await savedBoard());
    chmodSync(folder, 0o555);
    // Permissions do not bind root.
    const root = process.geteuid() === 0;
    if (root) process.seteuid(65534);
    try {
      await expect(async () => open(join(folder, name)).createTask(draft("Title"))).rejects.toMatchObject({
        name: "InputError",
        message: expect.stringContaining("read-only"),
      });
    } finally {
      if (root) process.seteuid(0);
      chmodSync(folder, 0o755);
    }
  },
);

it("warns of a board that was cut to 0 bytes, if the journal shows work", async () => {
  const warnings: string[] = [];
  for (const journal of ["", '{"v":1,"type":"step"}\n']) {
    const path = temporaryPath();
    const directory = dirname(path);
    writeFileSync(path, "");
    writeFileSync(join(directory, "journal.jsonl"), journal);
    const columns = { todo: "A", analyse: "B", development: "C" };
    const warn = (message: string) => void warnings.push(message);
    await (
      await definition.create({}, { env: {}, directory, stateDirectory: directory, columns, warn })
    ).close?.();
  }
  expect(warnings).toEqual([expect.stringMatching(/board\.db is empty.*backup/)]);
});
