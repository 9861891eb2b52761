import { chmodSync, existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { openCodebase } from "@joan-agents/codebase";
import { expect, test } from "vitest";
import { commit, folder, git, open, write } from "./tree.js";

test("without git there is no commit and no branch", async () => {
  const codebase = await open({ a: "" });
  expect(await codebase.head()).toBeUndefined();
  expect(await codebase.branches()).toEqual([]);
  expect(await codebase.changedSince("a".repeat(40), ["a"])).toBeUndefined();
});

test("names the commit, and local and remote branches", async () => {
  const codebase = await open({ a: "" });
  const id = commit(codebase.root);
  for (const name of ["HEAD", "main", "feature/x"])
    git(codebase.root, "update-ref", `refs/remotes/origin/${name}`, id);
  expect(await codebase.head()).toBe(id);
  expect(await codebase.branches()).toEqual(["main", "feature/x"]);
});

test("a fork's main branch is compared with ours, and never taken for the base", async () => {
  const codebase = await open({ a: "" });
  const base = commit(codebase.root);
  git(codebase.root, "update-ref", "refs/remotes/origin/main", base);
  git(codebase.root, "switch", "-qc", "master");
  write(codebase.root, { a: "theirs" });
  git(codebase.root, "update-ref", "refs/remotes/fork/main", commit(codebase.root));
  expect(await codebase.diff()).toMatchObject({ base, files: [{ path: "a" }] });
});

test("finds what changed, went or appeared, committed or not, below the top of the repository", async () => {
  const names = ["same", "crlf", "committed", "edited", "gone", "*"];
  const top = folder(Object.fromEntries(names.map((name) => [`app/${name}`, "one\n"])));
  const id = commit(top);
  write(top, { "app/committed": "two\n" });
  commit(top);
  write(top, { "app/edited": "two\n", "app/crlf": "one\r\n", "app/new": "" });
  rmSync(join(top, "app/gone"));
  const codebase = await openCodebase({ root: join(top, "app") });
  expect(await codebase.changedSince(id.slice(0, 10), [...names, "new", "never", "../x", "--help"])).toEqual([
    "committed",
    "edited",
    "gone",
    "new",
  ]);
  expect(await codebase.changedSince(id, [])).toEqual([]);
  for (const unknown of ["b".repeat(40), "--output=x", "HEAD"]) {
    expect(await codebase.changedSince(unknown, ["same"])).toBeUndefined();
  }
});

test("runs none of the programs that a repository configures", async () => {
  const codebase = await open({ a: "one", ".gitattributes": "* filter=x diff=x" });
  const id = commit(codebase.root);
  const program = join(folder({ run: '#!/bin/sh\ntouch "$0.ran"\n' }), "run");
  chmodSync(program, 0o755);
  for (const key of ["core.fsmonitor", "core.pager", "filter.x.clean", "diff.x.textconv", "diff.external"]) {
    git(codebase.root, "config", key, program);
  }
  // A partial clone would fetch an object that it lacks.
  const remote = { url: codebase.root, promisor: "true", uploadpack: program };
  for (const [key, value] of Object.entries(remote))
    git(codebase.root, "config", `remote.origin.${key}`, value);
  write(codebase.root, { a: "two" });

  await Promise.all([codebase.head(), codebase.branches(), codebase.listFiles()]);
  expect(await codebase.changedSince(id, ["a"])).toEqual(["a"]);
  expect(await codebase.changedSince("c".repeat(40), ["a"])).toBeUndefined();
  expect(existsSync(`${program}.ran`)).toBe(false);
});
