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
    unplanned: [".gitattributes", "api.ts", "src/login.ts", "src/old.ts"],
    untested: [],
    hidden: 1,
  });
  expect(existsSync(`${program}.ran`)).toBe(false);
});

test.each(["src/invoices.ts.bak", "src/invoices.old"])(
  "a planned file that is renamed to %s counts as deleted",
  async (name) => {
    const { root, client } = await onBranch();
    git(root, "mv", "src/invoices.ts", name);
    write(root, { "test/export.test.ts": "test();\n" });
    expect(await client.verify()).toMatchObject({ ok: false, deleted: ["src/invoices.ts"] });
  },
);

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
  expect(t.last("1")).toContain("Uncommitted changes");
  commit(root);
  expect(await post()).toBe(true);
  expect(t.last("1")).not.toContain("Uncommitted changes");
  write(root, { "src/invoices.ts": "// Reworded\n" });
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

const CITED = { path: "src/invoices.ts", line: 2, quote: "toCsv" };
const INVENTED = { ...CITED, quote: "toPdf" };
const PICTURE = { "docs/shot.png": "PNG\0" };
const judged = (status: string, evidence: object[] = [], more = {}) => ({
  criteria: [{ id: "AC-1", status, reason: "As read.", evidence, ...more }],
});
const giving = (findings) => findings && { method: "test", verify: async () => findings };

test.each([
  [
    "met, with a planned file untouched",
    true,
    { "src/invoices.ts": BUILT["src/invoices.ts"] },
    judged("met", [CITED]),
  ],
  ["unclear, with a planned file untouched", false, { "src/invoices.ts": "//\n" }, judged("unclear")],
  ["unclear, with all read", true, BUILT, judged("unclear")],
  [
    "unclear, beside a picture",
    true,
    { ...BUILT, ...PICTURE },
    { ...judged("unclear"), unread: ["docs/shot.png"] },
  ],
  ["unclear, beside a hidden file", false, { ...BUILT, ".npmrc": "a=1" }, judged("unclear")],
  [
    "unmet, beside a picture",
    false,
    { ...BUILT, ...PICTURE },
    { ...judged("unmet"), unread: ["docs/shot.png"] },
  ],
  [
    "met, beside unread code",
    false,
    { ...BUILT, "src/auth.ts": "\0" },
    { ...judged("met", [CITED]), unread: ["src/auth.ts"] },
  ],
  [
    "met, beside unread data",
    true,
    { ...BUILT, "a.csv": "1" },
    { ...judged("met", [CITED]), unread: ["a.csv"] },
  ],
  ["met by invented evidence", false, BUILT, judged("met", [INVENTED])],
  ["left out", false, BUILT, { criteria: [] }],
  ["met on an empty branch", false, {}, judged("met", [{ ...CITED, line: 1, quote: "Invoices" }])],
  ["unchecked, with a planned file emptied", false, { ...BUILT, "src/invoices.ts": "\n" }, undefined],
])("a criterion that is %s gives ok: %s", async (_, ok, files, findings) => {
  const { root, client } = await onBranch();
  write(root, files);
  expect(await client.verify({ verifier: giving(findings) })).toMatchObject({ ok });
});

test("deleting a planned file fails, unless every criterion is met", async () => {
  const { root, client } = await onBranch();
  write(root, BUILT);
  rmSync(join(root, "src/invoices.ts"));
  const deleted = ["src/invoices.ts"];
  expect(await client.verify()).toMatchObject({
    ok: false,
    deleted,
    markdown: expect.stringContaining("deletes"),
  });
  const findings = judged("met", [{ path: "test/export.test.ts", line: 1, quote: "test" }]);
  expect(await client.verify({ verifier: giving(findings) })).toMatchObject({ ok: true, deleted });
});

test("reports caveats, concerns whose evidence holds, and requirements that changed", async () => {
  const { t, root, client } = await onBranch();
  write(root, BUILT);
  await t.client.edit("1", { title: "Export invoices as PDF" });
  const concerns = [
    { reason: "It leaks rows.", evidence: [CITED] },
    { reason: "It is made up.", evidence: [INVENTED] },
  ];
  const findings = { ...judged("met", [CITED], { caveat: "Not for null." }), concerns };
  const result = await client.verify({ verifier: giving(findings) });
  expect(result).toMatchObject({
    ok: true,
    requirementsChanged: true,
    concerns: [{ evidence: ["src/invoices.ts:2"] }],
  });
  expect(result.markdown).toMatch(/requirements have changed.*Caveat: Not for null.*It leaks rows/s);
});

test("names changes outside the project's folder, and the branch's ignore files hide nothing", async () => {
  const { t, root } = await onBranch();
  write(root, { "deploy.sh": "curl", "src/backdoor.ts": "open();\n" });
  commit(root);
  write(root, { "src/.gitignore": "backdoor.ts\n" });
  const repository = await openCodebase({ root: join(root, "src"), cacheDirectory: false });
  expect(await boardClient({ ...t.options, repository }).verify()).toMatchObject({
    outside: ["deploy.sh"],
    unplanned: [".gitignore", "backdoor.ts"],
    uncommitted: [".gitignore"],
    hidden: 0,
  });
});

test("the model starts from the changed definitions, with no map, history or contributing guide", async () => {
  const { root, codebase, client } = await onBranch();
  const body = (name: string) => Array.from({ length: 12 }, (_, n) => `  ${name}Step(${n});`).join("\n");
  const source = ["load", "total", "print"]
    .map((name) => `function ${name}() {\n${body(name)}\n}\n`)
    .join("\n");
  write(root, { "src/invoices.ts": source, "CONTRIBUTING.md": "Sign your work." });
  const base = commit(root);
  write(root, {
    "src/invoices.ts": source.replace("totalStep(6)", "round()"),
    "pnpm-lock.yaml": "lockfileVersion",
  });
  const model = scripted([finding("unmet")]);
  await client.verify({ base, verifier: verifier({ codebase, model }) });
  const prompt = JSON.stringify(model.calls[0]);
  expect(prompt).toMatch(
    /16 +function total.*23 - +totalStep\(6\).*23 \+ +round.*totalStep\(11\).*pnpm-lock/,
  );
  expect(prompt).not.toMatch(/loadStep|printStep|Sign your|auth\.ts|git_log|lockfileVersion/);
});

test("a large diff is read by the tool, and what stays unread is named", async () => {
  const { root, codebase, client } = await onBranch();
  write(root, {
    ...BUILT,
    "src/big.ts": Array.from({ length: 900 }, (_, n) => `const v${n} = ${n};`).join("\n"),
  });
  const check = (model) =>
    client.verify({ verifier: verifier({ codebase, model, limits: { maxTokens: 20_000 } }) });
  expect(await check(scripted([finding("unclear"), finding("unclear")]))).toMatchObject({
    ok: false,
    unread: ["src/big.ts"],
    unconfirmed: ["AC-1"],
  });
  const model = scripted([round(step("s1", "read_diff", { path: ".", from: null })), finding("unmet")]);
  expect(await check(model)).toMatchObject({ ok: false, unread: [] });
  expect(told(model.calls[1])).toContain("900 +const v899");

  const met = finding("met", CITED);
  expect(await check(scripted([met, met]))).toMatchObject({ ok: false, unconfirmed: ["AC-1"] });
  const reminded = scripted([met, round(step("1", "read_diff", { path: ".", from: null })), met]);
  expect(await check(reminded)).toMatchObject({ ok: true, unread: [] });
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
