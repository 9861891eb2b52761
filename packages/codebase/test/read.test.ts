import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { open } from "./tree.js";

describe("read", () => {
  test("gives a range of lines, without the byte-order mark or CR", async () => {
    const codebase = await open({ "a.txt": "\uFEFFone\r\ntwo\r\nthree\r\n", empty: "" });
    expect(await codebase.read("./a.txt", { endLine: 2 })).toEqual({
      path: "a.txt",
      text: "one\ntwo",
      startLine: 1,
      endLine: 2,
      totalLines: 3,
      truncated: false,
    });
    expect(await codebase.read("a.txt", { startLine: 3, endLine: 99 })).toMatchObject({
      text: "three",
      endLine: 3,
    });
    expect(await codebase.read("empty")).toMatchObject({ text: "", totalLines: 0, truncated: false });
  });

  test("is bounded, even when the file is one line", async () => {
    const codebase = await open({ many: "1234\n".repeat(100), one: "x".repeat(2_000_000) });
    expect(await codebase.read("many", { maxCharacters: 12 })).toMatchObject({
      text: "1234\n1234",
      endLine: 2,
      truncated: true,
    });
    expect(await codebase.read("one")).toMatchObject({ text: "x".repeat(40_000), truncated: true });
  });

  test.each([
    ["absent.txt", {}, "not-found"],
    ["src/a.txt/b", {}, "not-found"],
    ["src", {}, "not-text"],
    ["image", {}, "not-text"],
    ["src/a.txt", { startLine: 0 }, "invalid"],
    ["src/a.txt", { startLine: 2 }, "invalid"],
    ["src/a.txt", { startLine: 1, endLine: 0 }, "invalid"],
  ])("refuses %s %j as %s", async (path, range, kind) => {
    const codebase = await open({ "src/a.txt": "one\n", image: Buffer.from([1, 0, 2]) });
    const error = await codebase.read(path, range).catch((thrown) => thrown);
    expect(error.kind).toBe(kind);
    expect(error.message).not.toContain(codebase.root);
  });

  test("gives each conventions file once", async () => {
    const codebase = await open({ "AGENTS.md": "Use tabs.", ".github/CONTRIBUTING.md": "Be kind." });
    symlinkSync("AGENTS.md", join(codebase.root, "CLAUDE.md"));
    expect((await codebase.conventions()).map(({ text }) => text)).toEqual(["Use tabs.", "Be kind."]);
  });
});

describe("grep", () => {
  const files = {
    "src/a.ts": "let total = 1;\r\nTOTAL(2)\r\n",
    "src/b.py": "total = 3",
    "srcs/c.md": "a total",
  };
  const places = ({ matches }: { matches: { path: string; line: number }[] }) =>
    matches.map(({ path, line }) => `${path}:${line}`);

  test("finds lines in order, by path, glob, case and literal text", async () => {
    const codebase = await open(files);
    expect((await codebase.grep("1;$")).matches).toEqual([
      { path: "src/a.ts", line: 1, text: "let total = 1;" },
    ]);
    expect(places(await codebase.grep("total", { path: "src" }))).toEqual(["src/a.ts:1", "src/b.py:1"]);
    expect(places(await codebase.grep("total", { glob: "*.{py,md}" }))).toEqual([
      "src/b.py:1",
      "srcs/c.md:1",
    ]);
    expect(places(await codebase.grep("total", { glob: "!src/" }))).toEqual(["srcs/c.md:1"]);
    expect(places(await codebase.grep("total(", { literal: true, ignoreCase: true }))).toEqual([
      "src/a.ts:2",
    ]);
  });

  test("bounds the matches and their length, and skips binary and huge files", async () => {
    const codebase = await open({
      a: Buffer.from("word\0word"),
      b: "word\n".repeat(300_000),
      c: `word ${"x".repeat(9000)}\n`.repeat(5),
    });
    const result = await codebase.grep("word", { maxMatches: 2 });
    expect(places(result)).toEqual(["c:1", "c:2"]);
    expect(result.truncated).toBe(true);
    expect(result.matches[0]?.text.length).toBeLessThan(400);
    expect((await codebase.grep("word", { maxMatches: 5 })).truncated).toBe(false);
    await expect(codebase.grep("word", { path: "b" })).rejects.toThrow("1 MiB");
  });

  test("never takes a pattern or a file name as a flag", async () => {
    const codebase = await open({ "--files": "--version\n=x", "-": "x" });
    expect(places(await codebase.grep("--version"))).toEqual(["--files:1"]);
    expect(places(await codebase.grep("=x"))).toEqual(["--files:2"]);
    expect(places(await codebase.grep("x", { path: "-" }))).toEqual(["-:1"]);
  });

  test("searches more files than one command line holds", async () => {
    const names = Array.from({ length: 400 }, (_, index) => `${"n".repeat(200)}${1000 + index}`);
    const codebase = await open(Object.fromEntries(names.map((name) => [name, "word"])));
    expect((await codebase.grep("word", { maxMatches: 400 })).matches.map(({ path }) => path)).toEqual(names);
  });

  test("explains a bad pattern, and stops when told to", async () => {
    const codebase = await open(files);
    await expect(codebase.grep("total(")).rejects.toThrow("The pattern is not valid: unclosed group.");
    await expect(codebase.grep("")).rejects.toMatchObject({ kind: "invalid" });
    await expect(codebase.grep("a", { signal: AbortSignal.abort() })).rejects.toMatchObject({
      name: "AbortError",
    });
  });
});
