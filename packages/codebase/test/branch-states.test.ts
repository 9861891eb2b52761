import { execFileSync } from "node:child_process";
import { chmodSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { expect, test, vi } from "vitest";
import { commit, folder, git, open, write } from "./tree.js";

const LINES = Array.from({ length: 9 }, (_, at) => `line ${at}\n`).join("");

async function repository() {
  const codebase = await open({ "shared.txt": LINES });
  const { root } = codebase;
  const planned = commit(root, "Start");
  const run = (...args: string[]) => git(root, ...args);
  function change(files, message: string) {
    write(root, files);
    run("add", "-A");
    run("commit", "-qm", message);
    return run("rev-parse", "HEAD");
  }
  /** Makes a branch with two commits, and returns to a main branch that has moved on. */
  function build(name: string) {
    run("switch", "-qc", name);
    change({ [`${name}/a`]: "one\n" }, `First of ${name.length}`);
    change({ [`${name}/a`]: "two\n", [`${name}/b`]: "" }, `Second of ${name.length}`);
    run("switch", "-q", "main");
  }
  const push = (name: string) => run("update-ref", `refs/remotes/origin/${name}`, name);
  const stateOf = async (task) => (await codebase.branchStates([{ commit: planned, ...task }]))[0].state;
  return { codebase, root, run, change, build, push, stateOf };
}

const TASK = { branch: "feature/export", key: "SHOP-12", title: "Export the invoices" };

test("a branch is absent, local, and then pushed, also while it has no commit", async () => {
  const { run, change, push, stateOf } = await repository();
  expect(await stateOf(TASK)).toBe("absent");
  run("branch", TASK.branch);
  change({ other: "" }, "Other work");
  expect(await stateOf(TASK)).toBe("local");
  run("branch", "-f", TASK.branch, "main");
  expect(await stateOf(TASK)).toBe("local");
  push(TASK.branch);
  expect(await stateOf(TASK)).toBe("pushed");
});

test.each([
  ["a merge commit", ["merge --no-ff -m Done feature/export"]],
  ["a fast-forward", ["merge --ff-only feature/export"]],
  ["a squash", ["commit --allow-empty -m Other", "merge --squash feature/export", "commit -m Done"]],
  ["a rebase", ["commit --allow-empty -m Other", "cherry-pick main..feature/export"]],
  ["a merge and a deletion", ["merge --no-ff --no-edit feature/export", "branch -D feature/export"]],
  ["a fast-forward and a deletion", ["merge feature/export", "branch -D feature/export"]],
])("a branch is merged after %s", async (_, commands) => {
  const { run, build, stateOf } = await repository();
  build(TASK.branch);
  expect(await stateOf(TASK)).toBe("local");
  for (const command of commands) run(...command.split(" "));
  expect(await stateOf(TASK)).toBe("merged");
  expect(await stateOf({ branch: "export", key: "SHOP-1" })).toBe("absent");
});

test("a squash is found although main changed the lines nearby, until work goes on or it is reverted", async () => {
  const { root, run, change, push, stateOf } = await repository();
  const edit = (from, to) => ({
    "shared.txt": readFileSync(join(root, "shared.txt"), "utf8").replace(from, to),
  });
  run("switch", "-qc", TASK.branch);
  change(edit("line 1", "ours"), "First");
  change(edit("line 8", "ours too"), "Second");
  push(TASK.branch);
  run("reset", "-q", "--hard", "HEAD^");
  run("switch", "-q", "main");
  change(edit("line 3", "theirs"), "Other work");
  expect(await stateOf(TASK)).toBe("pushed");
  run("merge", "--squash", `origin/${TASK.branch}`);
  change({}, "Done (#7)");
  expect(await stateOf(TASK)).toBe("merged");

  run("switch", "-q", TASK.branch);
  change({ more: "" }, "More");
  expect(await stateOf(TASK)).toBe("pushed");
  run("reset", "-q", "--hard", "HEAD^");
  run("switch", "-q", "main");
  run("revert", "--no-edit", "HEAD");
  expect(await stateOf(TASK)).toBe("pushed");
});

test.each([
  ["Merge pull request #3 from acme/feature/export", "SHOP-12", "merged"],
  ["Merge pull request 'Export' (#3) from dana/shop-12-csv into main", "SHOP-12", "merged"],
  ["Merge pull request #3 from acme/feature/export-pdf", "SHOP-12", "absent"],
  ["SHOP-12: Export invoices (#3)", "SHOP-12", "merged"],
  ["Export invoices [SHOP-12]", "SHOP-12", "merged"],
  ["feat(csv): SHOP-12 export invoices", "SHOP-12", "merged"],
  ["Export both\n\nCloses SHOP-11, SHOP-12", "SHOP-12", "merged"],
  ["Tidy up\n\nThis does not fix SHOP-12 yet.", "SHOP-12", "absent"],
  ["Export the invoices (#3)", "SHOP-12", "merged"],
  ["Export the invoices (#3)\n\nFixes SHOP-11, SHOP-12 needs more work", "SHOP-12", "absent"],
  ["SHOP-123: Print invoices", "SHOP-12", "absent"],
  ["Prepare for SHOP-12", "SHOP-12", "absent"],
  ["Export invoices (#3)\n\nCloses #12", "#12", "merged"],
  ["Print invoices (#12)\n\nCloses #123", "#12", "absent"],
])("with the branch gone, the commit %j makes %s %s", async (message, key, state) => {
  const { change, stateOf } = await repository();
  const id = change({ a: "" }, message);
  expect(await stateOf({ ...TASK, key })).toBe(state);
  expect(await stateOf({ ...TASK, key, commit: id })).toBe("absent");
});

test("a commit that cites the key in brackets counts only if it changes a planned file", async () => {
  const { change, build, push, stateOf } = await repository();
  const task = { ...TASK, files: ["src/export.ts"] };
  build(TASK.branch);
  push(TASK.branch);
  change({ "notes.md": "" }, "Note the export bug (SHOP-12)");
  expect(await stateOf(task)).toBe("pushed");
  change({ "src/export.ts": "" }, "Export invoices (SHOP-12)");
  expect(await stateOf(task)).toBe("merged");
});

test("a merge commit that cites the key counts by the files that it brings in", async () => {
  const { run, change, stateOf } = await repository();
  run("switch", "-qc", "other");
  change({ "größe.ts": "" }, "Work");
  run("switch", "-q", "main");
  run("merge", "--no-ff", "-m", "Export invoices (SHOP-12)", "other");
  expect(await stateOf({ ...TASK, files: ["größe.ts"] })).toBe("merged");
});

test("a reverted merge takes its commits with it, until the revert is reverted", async () => {
  const { run, change, stateOf } = await repository();
  run("switch", "-qc", TASK.branch);
  change({ a: "" }, "SHOP-12: Export invoices");
  run("switch", "-q", "main");
  run("merge", "--no-ff", "--no-edit", TASK.branch);
  run("revert", "-m1", "--no-edit", "HEAD");
  expect(await stateOf(TASK)).toBe("local");
  run("branch", "-D", TASK.branch);
  expect(await stateOf(TASK)).toBe("absent");
  run("revert", "--no-edit", "HEAD");
  expect(await stateOf(TASK)).toBe("merged");
});

test("a pull request that reverts another is matched to it by its title", async () => {
  const { change, stateOf } = await repository();
  change({ a: "new" }, "Export (#7)\n\nCloses SHOP-12");
  change({ a: "" }, 'Revert "Export" (#8)\n\nReverts acme/shop#7');
  expect(await stateOf(TASK)).toBe("absent");
});

test("finds a branch by its key, with as many git calls for 500 tasks as for one", async () => {
  const { codebase, run, build, push } = await repository();
  for (const name of ["dana/shop-1-csv", "12-print", "release/13"]) build(name);
  push("12-print");
  run("merge", "--squash", "dana/shop-1-csv");
  run("commit", "-m", "Done");

  const real = execFileSync("sh", ["-c", "command -v git"], { encoding: "utf8" }).trim();
  const bin = folder();
  write(bin, { git: `#!/bin/sh\nprintf x >>"${bin}/calls"\nexec "${real}" "$@"\n` });
  chmodSync(join(bin, "git"), 0o755);
  vi.stubEnv("PATH", bin + delimiter + process.env.PATH);
  const calls = () => readFileSync(join(bin, "calls"), "utf8").length;

  await codebase.branchStates([{ key: "SHOP-1" }]);
  const forOne = calls();
  const keys = ["SHOP-1", "#12", "#13", ...Array.from({ length: 497 }, (_, at) => `SHOP-${at + 2}`)];
  const states = await codebase.branchStates(keys.map((key) => ({ key })));
  expect(states.filter(({ state }) => state !== "absent")).toEqual([
    { state: "merged", branch: "dana/shop-1-csv" },
    { state: "pushed", branch: "12-print" },
  ]);
  expect(calls()).toBe(2 * forOne);
});

test("without git every branch is absent", async () => {
  expect(await (await open({})).branchStates([TASK])).toEqual([{ state: "absent" }]);
});

test("a task's planned branch is not the work of another task whose key is in its title", async () => {
  const { codebase, run, build, push } = await repository();
  const branch = "feature/follow-up-on-shop-12";
  const states = async () =>
    (await codebase.branchStates([TASK, { key: "SHOP-13", branch }])).map(({ state }) => state);
  build(branch);
  push(branch);
  expect(await states()).toEqual(["absent", "pushed"]);
  run("merge", "--no-ff", "--no-edit", branch);
  expect(await states()).toEqual(["absent", "merged"]);
});

test("a key is found in the names in which verify finds it", async () => {
  const { codebase, run } = await repository();
  const names = ["fix/1", "issue_2", "issues/3", "4_export", "feature_SHOP-5", "release/6", "node-7-upgrade"];
  for (const name of names) run("branch", name);
  const states = await codebase.branchStates(
    ["#1", "#2", "#3", "#4", "SHOP-5", "#6", "#7"].map((key) => ({ key })),
  );
  expect(states.map(({ branch }) => branch)).toEqual([...names.slice(0, 5), undefined, undefined]);
});
