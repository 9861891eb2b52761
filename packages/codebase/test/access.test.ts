import { existsSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { openCodebase } from "@joan-agents/codebase";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { commit, folder, git, open, write } from "./tree.js";

const HIDDEN = [
  ".env",
  ".env.production",
  "deploy/prod.env",
  "deploy/server.PEM",
  "deploy/id_ed25519",
  "config/credentials.json",
  ".aws/config",
  ".npmrc",
  ".joan-agents.json",
  ".cursor/mcp.json",
  ".claude/settings.local.json",
  ".joan-agents/journal.jsonl",
  "node_modules/left-pad/index.js",
  "build/out.js",
  "src/local.log",
  "src/nested/private.ts",
  "customers/list.ts",
];

async function treeWithHiddenFiles(withGit: boolean) {
  const outside = folder({ "outside.ts": "swordfish" });
  const root = folder({
    ".gitignore": "build/\n*.log\n",
    "src/nested/.gitignore": "private.ts\r\n!kept.log\r\n",
    "src/nested/kept.log": "visible",
    "src/credentials/store.ts": "visible",
    ".env.example": "visible",
    ...Object.fromEntries(HIDDEN.map((path) => [path, "swordfish"])),
  });
  symlinkSync(join(outside, "outside.ts"), join(root, "escape.ts"));
  symlinkSync(outside, join(root, "elsewhere"));
  symlinkSync(".env", join(root, "innocent.ts"));
  symlinkSync(join(outside, "absent.ts"), join(root, "dangling.ts"));
  symlinkSync("loop.ts", join(root, "loop.ts"));
  symlinkSync("src/credentials/store.ts", join(root, "alias.ts"));
  if (withGit) commit(root);
  const codebase = await openCodebase({ root, exclude: ["customers"], cacheDirectory: false });
  const links = [
    "escape.ts",
    "elsewhere/outside.ts",
    "elsewhere/new.ts",
    "innocent.ts",
    "dangling.ts",
    "loop.ts",
  ];
  const tricks = ["../x", "src/../../x", "..\\x", join(outside, "outside.ts"), "src/../.env", "a\0b"];
  return { codebase, refused: [...HIDDEN, ...links, ...tricks, ".git/config", ".GIT/hooks/pre-commit"] };
}

describe.each([true, false])("with git: %s", (withGit) => {
  test("list, grep and rank show no hidden file", async () => {
    const { codebase } = await treeWithHiddenFiles(withGit);
    expect(await codebase.listFiles()).toEqual([
      ".env.example",
      ".gitignore",
      "alias.ts",
      "src/credentials/store.ts",
      "src/nested/.gitignore",
      "src/nested/kept.log",
    ]);
    expect((await codebase.grep("swordfish")).matches).toEqual([]);
    expect((await codebase.grep("swordfish", { glob: ".env" })).matches).toEqual([]);
    expect((await codebase.grep("visible")).matches).toHaveLength(3);
    expect(await codebase.rank({ title: "swordfish" })).toEqual([]);
    expect((await codebase.read("alias.ts")).text).toBe("visible");
  });

  test("read, grep, edit and canCreate refuse each path", async () => {
    const { codebase, refused } = await treeWithHiddenFiles(withGit);
    for (const path of refused) {
      const refusal = { name: "CodebaseError", kind: "denied" };
      await expect(codebase.read(path), path).rejects.toMatchObject(refusal);
      await expect(codebase.grep("s", { path }), path).rejects.toMatchObject(refusal);
      await expect(codebase.prepareEdit({ kind: "overwrite", path, text: "" }), path).rejects.toMatchObject(
        refusal,
      );
      expect(await codebase.canCreate(path), path).toBe(false);
    }
  });
});

test("a refusal does not tell whether a hidden file exists", async () => {
  const [present, absent] = await Promise.all(
    [await open({ ".env": "x" }), await open({})].map((codebase) => codebase.read(".env").catch(String)),
  );
  expect(present).toBe(absent);
});

test("a root inside a repository obeys the rules above it and git's own exclude files", async () => {
  const top = folder({
    ".gitignore": "/app/a.txt\n*.tmp\n",
    "app/a.txt": "",
    "app/b.tmp": "",
    "app/e.txt": "",
  });
  commit(top);
  write(top, { ".git/info/exclude": "c.txt", mine: "d.txt", "app/c.txt": "", "app/d.txt": "" });
  git(top, "config", "core.excludesFile", join(top, "mine"));
  expect(await (await openCodebase({ root: join(top, "app") })).listFiles()).toEqual(["e.txt"]);
});

test("a root that its repository ignores is a tree of its own", async () => {
  const top = folder({ ".gitignore": "scratch/\n", "scratch/app/a.txt": "" });
  commit(top);
  expect(await (await openCodebase({ root: join(top, "scratch/app") })).listFiles()).toEqual(["a.txt"]);
});

test("a worktree nested in the checkout is hidden, but a submodule is not", async () => {
  const root = folder({ "src/a.ts": "invoice" });
  commit(root);
  git(root, "worktree", "add", "-q", "agents/one", "-b", "one");
  write(root, { "lib/.git": "gitdir: ../.git/modules/lib\n", "lib/b.ts": "" });
  const codebase = await openCodebase({ root, cacheDirectory: false });
  expect(await codebase.listFiles()).toEqual(["lib/b.ts", "src/a.ts"]);
  await expect(codebase.read("agents/one/src/a.ts")).rejects.toThrow("another git worktree");
  expect(await codebase.canCreate("agents/one/src/b.ts")).toBe(false);
  expect(await (await openCodebase({ root: join(root, "agents/one") })).listFiles()).toEqual(["src/a.ts"]);
});

test("new files and new rules count at once", async () => {
  const codebase = await open({ "a.ts": "one" });
  await codebase.read("a.ts");
  await codebase.rank({ title: "one" });
  write(codebase.root, { ".gitignore": "a.ts", "b.ts": "" });
  expect(await codebase.listFiles()).toEqual([".gitignore", "b.ts"]);
  await expect(codebase.read("a.ts")).rejects.toMatchObject({ kind: "denied" });
});

test("canCreate wants a free, plainly written path", async () => {
  const codebase = await open({ "src/a.ts": "", ".gitignore": "out/" });
  expect(await codebase.canCreate("src/deep/b.ts")).toBe(true);
  for (const path of [
    "",
    "src",
    "src/a.ts",
    "src/a.ts/b.ts",
    "out/b.ts",
    "lib/",
    join(codebase.root, "b.ts"),
  ]) {
    expect(await codebase.canCreate(path), path).toBe(false);
  }
  expect(existsSync(join(codebase.root, "src/deep"))).toBe(false);
});

test("a root that is not a folder is an input error", async () => {
  await expect(openCodebase({ root: join(folder(), "absent") })).rejects.toMatchObject({
    name: "InputError",
  });
});

test("nested ignore files hide what git hides, from the list and from reads", async () => {
  const paths = ["", "a/", "a/b/", "[c]/", "a/b/a/"].flatMap((dir) =>
    ["x.js", "y.md"].map((name) => dir + name),
  );
  const root = folder(Object.fromEntries(paths.map((path) => [path, "text"])));
  git(root, "init", "-q");
  const codebase = await openCodebase({ root });
  const bodies = [
    "*.js",
    "/x.js",
    "b",
    "b/",
    "a/",
    "/a",
    "b/*.md",
    "**/y.md",
    "b/**",
    "*",
    "*/",
    "?.md",
    "x.js ",
  ];
  const rules = fc
    .array(fc.tuple(fc.constantFrom("", "!"), fc.constantFrom(...bodies)), { maxLength: 3 })
    .map((lines) => lines.map((line) => line.join("")).join("\n"));

  await fc.assert(
    fc.asyncProperty(rules, rules, rules, rules, async (top, a, b, c) => {
      write(root, { ".gitignore": top, "a/.gitignore": a, "a/b/.gitignore": b, "[c]/.gitignore": c });
      const expected = git(root, "ls-files", "--others", "--exclude-standard").split("\n").filter(Boolean);
      expect(await codebase.listFiles()).toEqual(expected.sort());
      for (const path of paths) {
        expect(await codebase.read(path).then(Boolean, () => false)).toBe(expected.includes(path));
      }
    }),
    { seed: 7, numRuns: 100 },
  );
});
