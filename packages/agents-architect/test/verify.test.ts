import { chmodSync, existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { architect, verifier } from "@joan-agents/agents-architect";
import { openCodebase } from "@joan-agents/codebase";
import { boardClient } from "@joan-agents/core";
import { scripted } from "@joan-agents/llm";
import { expect, test } from "vitest";
import { commit, folder, git, write } from "../../codebase/test/tree.js";
import { FREE, pending } from "../../core/test/support/team.js";
import { finish, round, step, told } from "./support/loop.js";

const BRANCH = "feature/export-invoices-as-csv";
const BUILT = {
  "src/invoices.ts": "// Invoices\nexport const toCsv = rows;\n",
  "test/export.test.ts": "test();\n",
};
const finding = (status: string, ...evidence: object[]) =>
  finish({ criteria: [{ id: "AC-1", status, reason: "As read, @pat.", evidence }] });

/** A handed-over task, and a repository that is on its branch. */
async function onBranch() {
  const t = await pending();
  t.say("1", "@approve-plan");
  await t.run();
  const root = folder({ "src/invoices.ts": "// Invoices\n", "src/auth.ts": "auth\n", "src/old.ts": "old\n" });
  commit(root);
  git(root, "switch", "-qc", BRANCH);
  const codebase = await openCodebase({ root, cacheDirectory: false });
  return { t, root, codebase, client: boardClient({ ...t.options, repository: codebase }) };
}

test("compares committed, renamed, deleted and untracked files by code alone, and runs nothing", async () => {
  const { root, client } = await onBranch();
  expect(await client.verify()).toMatchObject({
    ok: false,
    untouched: ["src/invoices.ts", "test/export.test.ts"],
    untested: ["TEST-1"],
    criteria: [{ id: "AC-1", status: "unchecked", evidence: [] }],
  });

  git(root, "mv", "src/auth.ts", "src/login.ts");
  write(root, { ".gitattributes": "* filter=x diff=x\napi.ts linguist-generated\n" });
  commit(root);
  git(root, "switch", "-q", "main");
  write(root, { "later.ts": "Work on main is not the branch's.\n" });
  commit(root);
  git(root, "switch", "-q", "--detach", BRANCH);
  rmSync(join(root, "src/old.ts"));
  write(root, { ...BUILT, "pnpm-lock.yaml": "", "api.ts": "", ".env": "KEY=1", "src/login.ts": "auth\n" });
  const program = join(folder({ run: '#!/bin/sh\ntouch "$0.ran"\n' }), "run");
  chmodSync(program, 0o755);
  for (const key of [
    "core.fsmonitor",
    "filter.x.clean",
    "filter.x.process",
    "diff.x.textconv",
    "diff.external",
  ])
    git(root, "config", key, program);
  git(root, "config", "filter.x.required", "true");

  expect(await client.verify()).toMatchObject({
    ok: true,
    untouched: [],
    unplanned: [".gitattributes", "src/login.ts", "src/old.ts"],
    untested: [],
    hidden: 1,
  });
  expect(existsSync(`${program}.ran`)).toBe(false);
});

test("says what is missing: git, a merge base, the task or its approval", async () => {
  const { t, root, client } = await onBranch();
  commit(root);
  const shallow = folder();
  git(shallow, "clone", "-q", "--depth=1", `file://${root}`, ".");
  const at = async (root: string) => boardClient({ ...t.options, repository: await openCodebase({ root }) });
  await expect((await at(folder())).verify({ id: "1" })).rejects.toThrow("not in a git repository");
  await expect((await at(shallow)).verify()).rejects.toThrow("shallow clone");
  await expect(client.verify({ base: "--output=x" })).rejects.toThrow("Git does not know");
  await expect(client.verify({ branch: "other" })).rejects.toThrow("No open task");
  t.editPlan("1", (plan) => plan.replace("Write the export", "Do less"));
  await expect(client.verify()).rejects.toThrow("no approved plan");
});

test("posts each result once, and the workflow takes no notice", async () => {
  const { t, root, client } = await onBranch();
  const post = async () => (await client.verify({ post: true })).posted;
  expect([await post(), await post()]).toEqual([true, false]);
  write(root, { ...BUILT, "@revise-plan.md": "" });
  expect(await post()).toBe(true);
  commit(root);
  expect(await post()).toBe(false);
  expect(await t.pass()).toMatchObject(FREE);
  expect(await client.brief("1")).toMatchObject({ approved: true, requirementsChanged: false });
});

test("holds a model's evidence to the files, and shows it no secret", async () => {
  const { root, codebase, client } = await onBranch();
  write(root, { ...BUILT, "src/auth.ts": `ghp_${"a".repeat(36)}\n`, ".env": "HIDDEN=1" });
  const cite = (line: number) => ({ path: "src/invoices.ts", line, quote: "toCsv = rows" });
  const check = (model) => client.verify({ verifier: verifier({ codebase, model }) });

  const model = scripted([finding("met", cite(1)), finding("met", cite(2))]);
  const result = await check(model);
  expect(result.criteria).toMatchObject([{ status: "met", evidence: ["src/invoices.ts:2"] }]);
  expect(result.markdown).toContain("`@pat`");
  expect(told(model.calls[0])).toContain("2 +export const toCsv");
  expect(told(model.calls[0])).not.toMatch(/ghp_|HIDDEN/);
  expect(told(model.calls[1])).toContain("but line 2 does");

  const invented = finding("met", { path: ".env", line: 1, quote: "HIDDEN" });
  expect((await check(scripted([invented, invented, invented]))).criteria[0].status).toBe("unclear");
  expect(await check(scripted([finding("unmet")]))).toMatchObject({ ok: false });
  const budget = { perTaskTokens: 10, perTaskUsd: 1e-9 };
  await expect(client.verify({ verifier: verifier({ codebase, model }), budget })).rejects.toThrow("budget");
});

test("a large diff is read by the tool, and what stays unread is named", async () => {
  const { root, codebase, client } = await onBranch();
  write(root, {
    ...BUILT,
    "src/big.ts": Array.from({ length: 900 }, (_, n) => `const v${n} = ${n};`).join("\n"),
  });
  const check = (model) =>
    client.verify({ verifier: verifier({ codebase, model, limits: { maxTokens: 20_000 } }) });
  expect(await check(scripted([finding("unmet")]))).toMatchObject({
    unread: ["src/big.ts"],
    criteria: [{ status: "unclear" }],
  });
  const model = scripted([round(step("s1", "read_diff", { path: ".", from: null })), finding("unmet")]);
  expect(await check(model)).toMatchObject({ ok: false, unread: [] });
  expect(told(model.calls[1])).toContain("900 +const v899");
});

test("a revision after the hand-over knows the ticks and the branch, from another checkout", async () => {
  const { t, root, codebase, client } = await onBranch();
  write(root, BUILT);
  commit(root);
  git(root, "switch", "-q", "main");
  await client.tick("1", "DEV-1");
  await client.revise("1", "Also test an empty list.");
  const model = scripted([round(step("s1", "read_diff", { path: "src/invoices.ts", from: null }))]);
  await t.run({ agents: [architect({ codebase, model })] });
  // The script has no plan, so the task was paused.
  t.untag("1", "Agents-Paused");
  expect(told(model.calls[0])).toMatch(/ticked sub-tasks">\nDEV-1: Write.*test\/export.test.ts: added/s);
  expect(told(model.calls[1])).toContain("+export const toCsv");

  await t.run({ agents: [architect({ codebase })] });
  expect(t.last("1")).toContain("Ticked so far: DEV-1. The branch already changes `src/invoices.ts` and");
});
