import { chmodSync, existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { openCodebase, scratchCheckout } from "@joan-agents/codebase";
import { expect, onTestFinished, test, vi } from "vitest";
import { commit, folder, git, open, write } from "./tree.js";

const messages = (commits) => commits.map(({ message }) => message);

/** A repository whose root for the agents is `app`. */
async function shop() {
  const top = folder({ "app/a.ts": "total\nhalfUp\n", "app/b.ts": "total\n", "other.ts": "" });
  const first = commit(top, "Start");
  write(top, { "app/b.ts": "total\nhalfEven\n", "app/.env": "PIN=1", "other.ts": "outside" });
  const rounding = commit(top, "Round invoices\n\n/to even");
  write(top, { "app/.env": "PIN=2", "app/private/key.ts": "", "other.ts": "halfEven" });
  const hidden = commit(top, "Round the hidden invoices");
  const options = { root: join(top, "app"), exclude: ["private/"], cacheDirectory: false as const };
  const codebase = await openCodebase(options);
  return { top, options, codebase, history: codebase.history, first, rounding, hidden };
}

test("lists, searches and shows commits, and no hidden file", async () => {
  const { history, first, rounding, hidden } = await shop();
  const shown = { id: rounding, message: "Round invoices\n\n/to even", files: ["b.ts"], moreFiles: false };
  expect(await history.log()).toMatchObject([shown, { id: first, files: ["a.ts", "b.ts"] }]);
  expect(messages(await history.log({ path: "a.ts" }))).toEqual(["Start"]);
  for (const search of [{ message: "ROUND" }, { change: "halfEven" }, { limit: 1 }])
    expect(await history.log(search)).toMatchObject([shown]);
  expect(await history.similar({ title: "Rounding of invoices" })).toMatchObject([shown]);
  expect(await history.log({ change: "PIN" })).toEqual([]);
  expect(await history.commit(rounding.slice(0, 8))).toMatchObject(shown);
  expect(await history.change(rounding, "b.ts")).toEqual({ before: "total\n", after: "total\nhalfEven\n" });
  expect(await history.change(first, "b.ts")).toEqual({ before: undefined, after: "total\n" });
  expect(await history.file(first, "b.ts")).toBe("total\n");
  for (const path of ["", "missing.ts"])
    await expect(history.file(first, path)).rejects.toMatchObject({ kind: "not-found" });

  await expect(history.commit(hidden)).rejects.toMatchObject({ kind: "not-found" });
  await expect(history.change(rounding, "a.ts")).rejects.toMatchObject({ kind: "not-found" });
  for (const path of [".env", "../other.ts", "private/key.ts"]) {
    await expect(history.change(hidden, path)).rejects.toMatchObject({ kind: "denied" });
    await expect(history.file(hidden, path)).rejects.toMatchObject({ kind: "denied" });
    await expect(history.log({ path })).rejects.toMatchObject({ kind: "denied" });
  }
});

const SETTINGS = "password: swordfish\n";

test.each([
  ["renamed", [{ "secrets.json": SETTINGS }]],
  ["renamed and rewritten", [{ "secrets.json": "{}" }]],
  ["renamed twice", [{ "live.json": SETTINGS }, { "private/live.json": SETTINGS }]],
  ["moved to a name that git ignores", [{ "prod.local": SETTINGS }]],
  ["moved, and replaced by a template", [{ "secrets.json": SETTINGS, "prod.json": "password:\n" }]],
])("the old versions of a file that was %s are hidden in history and diffs", async (_, moves) => {
  const files = { "prod.json": SETTINGS, "gone.ts": "old code\n", ".gitignore": "*.local\n" };
  const { root, history, diff } = await open(files, { exclude: ["private/"] });
  const first = commit(root);
  git(root, "switch", "-qc", "work");
  const commits = moves.map((written) => {
    for (const path of ["prod.json", "live.json"]) rmSync(join(root, path), { force: true });
    write(root, written);
    return commit(root);
  });
  for (const id of [first, commits[0]])
    await expect(history.change(id, "prod.json")).rejects.toMatchObject({ kind: "denied" });
  await expect(history.file(first, "prod.json")).rejects.toMatchObject({ kind: "denied" });
  expect((await (await diff()).read("prod.json")).before).toBeUndefined();

  rmSync(join(root, "gone.ts"));
  expect(await history.change(commit(root), "gone.ts")).toEqual({ before: "old code\n", after: undefined });
});

test.each(["secrets.yml", "app.local.yml"])(
  "a setting that was moved to %s is hidden in the old versions of the file that stays",
  async (name) => {
    const { root, history, diff } = await open({
      ".gitignore": "*.local.yml\n",
      "app.yml": "port: 8080\nlogin: swordfish\n",
    });
    const first = commit(root);
    git(root, "switch", "-qc", "work");
    write(root, { "app.yml": "port: 8080\n", [name]: "port: 8080\ndb:\n  login: swordfish\n" });
    commit(root);
    const shown = "port: 8080\n[This line is now in a hidden file.]\n";
    expect((await (await diff()).read("app.yml")).before).toBe(shown);
    expect((await history.change(first, "app.yml")).after).toBe(shown);
  },
);

test("a search of changes does not look into a file that was moved to a hidden name", async () => {
  const { root, history } = await open({ "prod.json": SETTINGS });
  commit(root);
  git(root, "mv", "prod.json", "secrets.json");
  commit(root);
  expect(await history.log({ change: "swordfish" })).toEqual([]);
});

test("only commits that lead to the current one can be shown, though others exist", async () => {
  const { top, codebase, history, first, rounding } = await shop();
  git(top, "checkout", "-q", first);
  for (const id of [rounding, "main", "--all", `${first}:app/a.ts`])
    await expect(history.commit(id)).rejects.toMatchObject({ kind: "not-found" });
  const ids = [rounding.slice(0, 7), "a".repeat(40), "main", git(top, "rev-parse", "HEAD^{tree}")];
  expect(await Promise.all(ids.map(codebase.hasCommit))).toEqual([true, false, false, false]);
  write(top, { "app/a.ts": "edited", "app/new.ts": "" });
  expect(await codebase.uncommitted(["a.ts", "b.ts", "new.ts"])).toEqual(["a.ts", "new.ts"]);
});

test("a commit with a similar message lifts its files, as soon as it is made, unless history is off", async () => {
  const { top, options, codebase } = await shop();
  const [best] = await codebase.rank({ title: "The invoice total is not rounded" });
  expect([best.path, best.reasons.at(-1)]).toEqual(["b.ts", expect.stringContaining("changed by commit")]);
  const blind = await openCodebase({ ...options, history: false });
  expect(blind.history).toBeUndefined();
  expect((await blind.rank({ title: "The invoice total is not rounded" }))[0].path).toBe("a.ts");

  write(top, { "app/b.ts": "total\nhalfOdd\n" });
  commit(top, "Mend refunds");
  expect((await codebase.rank({ title: "Refund total" }))[0].path).toBe("b.ts");
});

test("reading the history runs none of the programs that a repository configures", async () => {
  const codebase = await open({ a: "one", ".gitattributes": "* filter=x diff=x" });
  const { root, history } = codebase;
  const parent = commit(root);
  write(root, { a: "two" });
  commit(root);
  const signed = git(root, "cat-file", "commit", "HEAD").replace(
    "\n\n",
    "\ngpgsig -----BEGIN PGP SIGNATURE-----\n \n -----END PGP SIGNATURE-----\n\n",
  );
  const id = git(root, "hash-object", "-wt", "commit", join(folder({ signed }), "signed"));
  git(root, "update-ref", "HEAD", id);
  const hooks = folder({ "post-checkout": '#!/bin/sh\ntouch "$0.ran"\n' });
  const program = join(hooks, "post-checkout");
  chmodSync(program, 0o755);
  const keys =
    "core.fsmonitor core.pager filter.x.clean filter.x.smudge diff.x.textconv diff.x.command gpg.program";
  const settings = [
    ...keys.split(" ").map((key) => [key, program]),
    ["core.hooksPath", hooks],
    ["log.showSignature", "true"],
  ];
  for (const setting of settings) git(root, "config", "--file", join(hooks, "config"), ...setting);
  vi.stubEnv("GIT_CONFIG_GLOBAL", join(hooks, "config"));
  onTestFinished(() => void vi.unstubAllEnvs());

  expect(await history.log({ change: "two" })).toMatchObject([{ id }]);
  expect(await history.commit(id)).toMatchObject({ files: ["a"] });
  expect(await history.change(id, "a")).toEqual({ before: "one", after: "two" });
  const checkout = await scratchCheckout(root);
  await checkout.moveTo(parent);
  await checkout.remove();
  expect(existsSync(`${program}.ran`)).toBe(false);
});

test("a repository that another user owns is reported with the remedy, and is still ranked", async () => {
  const warn = vi.fn();
  const codebase = await open({ "a.ts": "total" }, { warn });
  const id = commit(codebase.root);
  vi.stubEnv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1");
  vi.stubEnv("GIT_CONFIG_NOSYSTEM", "1");
  vi.stubEnv("GIT_CONFIG_GLOBAL", join(folder({ empty: "" }), "empty"));
  onTestFinished(() => void vi.unstubAllEnvs());
  const remedy = expect.stringContaining(`safe.directory ${codebase.root}`);
  for (const call of [codebase.head, codebase.branches, codebase.history.log])
    await expect(call()).rejects.toMatchObject({ name: "InputError", message: remedy });
  expect(await codebase.rank({ title: "total" })).toHaveLength(1);
  expect(warn.mock.calls).toEqual([[remedy]]);

  vi.stubEnv("GIT_CONFIG_GLOBAL", join(folder({ trust: `[safe]\ndirectory=${codebase.root}` }), "trust"));
  expect(await codebase.head()).toBe(id);
});

test("a scratch checkout has an old commit's files and history, and leaves the repository alone", async () => {
  const { top, first, rounding, hidden } = await shop();
  rmSync(join(top, "app/a.ts"));
  const checkout = await scratchCheckout(join(top, "app"));
  await checkout.moveTo(rounding);
  await checkout.moveTo(first.slice(0, 9));
  const { history, read } = await openCodebase({ root: checkout.root, cacheDirectory: false });
  expect([readdirSync(checkout.root), (await read("b.ts")).text]).toEqual([["a.ts", "b.ts"], "total"]);
  expect(messages(await history.log())).toEqual(["Start"]);
  await expect(history.commit(rounding)).rejects.toMatchObject({ kind: "not-found" });
  await expect(checkout.moveTo("f".repeat(40))).rejects.toThrow("has no commit");
  await checkout.remove();
  expect(existsSync(checkout.root)).toBe(false);
  expect([git(top, "rev-parse", "HEAD"), git(top, "status", "--short")]).toEqual([hidden, "D app/a.ts"]);
});
