import { readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { followUpstream, openCodebase } from "@joan-agents/codebase";
import { expect, onTestFinished, test, vi } from "vitest";
import { commit, folder, git, write } from "./tree.js";

function cloned(...flags: string[]) {
  const origin = folder({ "app/a.js": "one\n", "app/b.js": "one\n", "app/notes.txt": "private\n" });
  const first = commit(origin);
  git(origin, "config", "uploadpack.allowFilter", "true");
  const clone = folder();
  git(clone, "clone", "-q", ...flags, `file://${origin}`, ".");
  function push(files) {
    write(origin, files);
    return commit(origin, "Later");
  }
  return { origin, clone, first, push, root: join(clone, "app") };
}

async function follow(root: string) {
  const warnings: string[] = [];
  const env = { PATH: process.env.PATH };
  const codebase = await followUpstream({
    root,
    env,
    cacheDirectory: false,
    warn: (text) => warnings.push(text),
  });
  onTestFinished(codebase.close);
  return { codebase, warnings };
}

test("a checkout knows what it has fetched and not pulled, and fetches nothing", async () => {
  const { clone, root, first, push } = cloned();
  const codebase = await openCodebase({ root, cacheDirectory: false });
  push({ "app/a.js": "two\n", "app/new.js": "" });
  expect(await codebase.upstream()).toEqual({ name: "origin/main", behind: 0 });
  git(clone, "fetch");
  const paths = ["a.js", "b.js", "new.js"];
  expect(await codebase.upstream()).toEqual({ name: "origin/main", behind: 1 });
  expect(await codebase.changedSince(first, paths)).toEqual(["a.js", "new.js"]);
  expect(await codebase.uncommitted(paths)).toEqual([]);

  git(clone, "switch", "-qc", "feature/x");
  write(root, { "b.js": "not pushed\n" });
  expect(await codebase.upstream()).toBeUndefined();
  expect(await codebase.changedSince(commit(clone), paths)).toEqual(["a.js", "new.js"]);
  git(clone, "push", "-qu", "origin", "feature/x");
  expect(await codebase.changedSince(first, paths)).toEqual(paths);
});

test.each([[[]], [["--depth=1"]], [["--filter=blob:none"]]])(
  "following a clone made with %j reads the newest code, and leaves the user's work alone",
  async (flags) => {
    const { clone, root, first, push } = cloned(...flags);
    const temporary = folder();
    vi.stubEnv("TMPDIR", temporary);
    write(root, { "a.js": "mine\n", "draft.js": "" });
    const status = git(clone, "status", "--porcelain");
    const { codebase, warnings } = await follow(root);

    for (const text of ["two", "three"]) {
      const id = push({ "app/a.js": text, "app/new.js": "export function quokka() {}" });
      expect(await codebase.head()).toBe(id);
      expect((await codebase.read("a.js")).text).toBe(text);
    }
    expect(await codebase.listFiles()).toEqual(["a.js", "b.js", "new.js", "notes.txt"]);
    expect(await codebase.rank({ title: "quokka" })).toMatchObject([{ path: "new.js" }]);
    expect(await codebase.history.log()).toHaveLength(3);
    expect(await codebase.changedSince(first, ["a.js", "b.js"])).toEqual(["a.js"]);
    expect(await codebase.branches()).toEqual(["main"]);

    expect([git(clone, "rev-parse", "HEAD"), git(clone, "status", "--porcelain")]).toEqual([first, status]);
    expect(readFileSync(join(root, "a.js"), "utf8")).toBe("mine\n");
    await codebase.close();
    expect([readdirSync(temporary), warnings]).toEqual([[], []]);
  },
);

test("what only the user's checkout hides stays hidden in the copy", async () => {
  const { clone, root, push } = cloned();
  write(clone, { ".git/info/exclude": "*.internal\n", ".gitignore": "notes.txt\n" });
  push({ "app/prices.internal": "" });
  expect(await (await follow(root)).codebase.listFiles()).toEqual(["a.js", "b.js"]);
});

test("a fetch that fails gives one warning, and the last fetched code is read", async () => {
  const { origin, clone, root, push } = cloned();
  const fetched = push({ "app/a.js": "two" });
  git(clone, "fetch");
  rmSync(join(origin, ".git"), { recursive: true });
  const { codebase, warnings } = await follow(root);
  expect([await codebase.head(), await codebase.head()]).toEqual([fetched, fetched]);
  expect(warnings).toEqual([expect.stringContaining("Cannot fetch origin/main")]);
});

test("the files are read as they are without an upstream, or in a folder that the upstream lacks", async () => {
  const { clone, root } = cloned();
  write(clone, { "app/draft.js": "", "scratch/own.js": "" });
  expect(await (await follow(join(clone, "scratch"))).codebase.listFiles()).toEqual(["own.js"]);
  git(clone, "switch", "--detach");
  expect(await (await follow(root)).codebase.listFiles()).toContain("draft.js");
});
