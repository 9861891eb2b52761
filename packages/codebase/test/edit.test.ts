import { chmodSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { folder, open, write } from "./tree.js";

const replace = (oldText: string, newText: string, path = "a") =>
  ({ kind: "replace", path, oldText, newText }) as const;
const utf16 = (text: string) => Buffer.from(`\uFEFF${text}`, "utf16le");

test("nothing is written until an edit is applied", async () => {
  const codebase = await open({});
  const edit = await codebase.prepareEdit({ kind: "create", path: "src/new.ts", text: "one\n" });
  expect(edit).toMatchObject({ path: "src/new.ts", before: undefined, after: "one\n" });
  expect(readdirSync(codebase.root)).toEqual([]);
  await edit.apply();
  expect(readdirSync(join(codebase.root, "src"))).toEqual(["new.ts"]);
  expect((await codebase.read("src/new.ts")).text).toBe("one");
});

test.each([
  ["LF", "one\ntwo\nend", "1\n$&\nend"],
  ["CRLF and a byte-order mark", "\uFEFFone\r\ntwo\r\nend", "\uFEFF1\r\n$&\r\nend"],
  ["mixed line ends", "a\nb\none\r\ntwo\nc\r\n", "a\nb\n1\r\n$&\nc\r\n"],
  ["UTF-16", utf16("one\r\ntwo é"), utf16("1\r\n$& é")],
  ["big-endian UTF-16", utf16("one\ntwo").swap16(), utf16("1\n$&").swap16()],
])("a replacement keeps %s", async (_, before, after) => {
  const codebase = await open({ a: before });
  await (await codebase.prepareEdit(replace("one\ntwo", "1\n$&"))).apply();
  expect(readFileSync(join(codebase.root, "a"))).toEqual(Buffer.from(after));
});

test("an overwrite keeps line ends, the mode and a link", async () => {
  const codebase = await open({ a: "\uFEFFone\r\n" });
  const file = join(codebase.root, "a");
  chmodSync(file, 0o751);
  symlinkSync("a", join(codebase.root, "link"));
  const edit = await codebase.prepareEdit({ kind: "overwrite", path: "link", text: "1\n2\n" });
  expect(edit).toMatchObject({ before: "one\n", after: "1\n2\n" });
  await edit.apply();
  expect(readFileSync(file, "utf8")).toBe("\uFEFF1\r\n2\r\n");
  expect(statSync(file).mode & 0o777).toBe(0o751);
  expect(lstatSync(join(codebase.root, "link")).isSymbolicLink()).toBe(true);
});

test.each([
  [replace("absent", ""), "does not occur"],
  [replace("aa", ""), "more than once"],
  [replace("", "x"), "empty"],
  [replace("x", "", "b"), "no file"],
  [replace("caf", "", "latin"), "not UTF-8"],
  [{ kind: "create", path: "a", text: "" } as const, "exists already"],
  [{ kind: "create", path: "a/b", text: "" } as const, "No file can be made"],
])("refuses %j", async (request, message) => {
  const codebase = await open({ a: "aaa", latin: Buffer.from("café", "latin1") });
  await expect(codebase.prepareEdit(request)).rejects.toThrow(message);
});

test("a file that changed or appeared meanwhile is left alone", async () => {
  const codebase = await open({ a: "one" });
  const edits = [
    await codebase.prepareEdit(replace("one", "two")),
    await codebase.prepareEdit({ kind: "create", path: "b", text: "ours" }),
  ];
  write(codebase.root, { a: "own", b: "own" });
  for (const edit of edits) {
    await expect(edit.apply()).rejects.toMatchObject({ kind: "conflict" });
    expect((await codebase.read(edit.path)).text).toBe("own");
  }
  expect(readdirSync(codebase.root)).toEqual(["a", "b"]);
});

test("access is checked again when the edit is applied", async () => {
  const [codebase, outside] = [await open({}), folder()];
  const edit = await codebase.prepareEdit({ kind: "create", path: "lib/a", text: "" });
  symlinkSync(outside, join(codebase.root, "lib"));
  await expect(edit.apply()).rejects.toMatchObject({ kind: "denied" });
  expect(readdirSync(outside)).toEqual([]);
});

test("an edit cannot make hidden files visible", async () => {
  const codebase = await open({ ".gitignore": "private/\n", ".joan-agents.json": "{}" });
  const overwrite = (path: string, text: string) => codebase.prepareEdit({ kind: "overwrite", path, text });
  await expect(overwrite(".gitignore", "")).rejects.toMatchObject({ kind: "denied" });
  await expect(overwrite("src/.gitignore", "!private/")).rejects.toMatchObject({ kind: "denied" });
  await expect(overwrite(".joan-agents.json", "{ }")).rejects.toMatchObject({ kind: "denied" });
  await expect(overwrite(".gitignore", "# Output\nout/\nprivate/\n")).resolves.toBeDefined();
});
