import { BoardError } from "@joan-agents/core";
import { scoreDuplicates } from "@joan-agents/core/internal";
import { describe, expect, test } from "vitest";
import { FREE, PLANNED, pending, type Team, team } from "./support/team.js";
import { person } from "./support/tracker.js";

const ELSEWHERE = { column: "Done", description: "" };
const related = async (t: Team, id: string) =>
  (await t.client.related(id)).map(({ relation, key }) => `${relation} ${key}`);

describe("links in the text", () => {
  test.each([
    ["Part of T-1.", ["parent T-1"]],
    [
      "This is part of epic T-1, and is blocked by T-2 and T-3.",
      ["parent T-1", "blocker T-2", "blocker T-3"],
    ],
    ["**Blocked by:** t-2, T-3", ["blocker T-2", "blocker T-3"]],
    [
      "## Depends on\n\n- [ ] T-2 the bank\n- T-3\n\nSee T-1.",
      ["blocker T-2", "blocker T-3", "mentioned T-1"],
    ],
    ["Blocked by https://tracker.test/issue/T-2/some-title", ["blocker T-2"]],
    ["Blocked by sign-in", ["blocker sign-in"]],
    ["No longer blocked by T-2.", ["mentioned T-2"]],
    ["It depends on 2 things, in UTF-8.", []],
    ["~~Blocked by T-2~~\n\n> Part of T-1\n\n```\nT-3\n```", []],
    ["Blocked by https://other.test/issue/T-2, and by other/repo#2. Part of T-9.", []],
  ])("%j", async (description, expected) => {
    const t = team();
    for (const title of ["Billing", "Bank", "Ledger"]) t.add({ ...ELSEWHERE, title });
    t.add({ ...ELSEWHERE, id: "sign-in", key: "sign-in", title: "Accounts" });
    t.add({ id: "9", title: "Refunds", description, url: "https://tracker.test/issue/T-9/refunds" });
    expect(await related(t, "9")).toEqual(expected);
  });

  test("the team's comments count, and a passer-by's do not", async () => {
    const t = team();
    for (const title of ["Billing", "Bank", "Ledger"]) t.add({ ...ELSEWHERE, title });
    t.say("3", "Blocked by T-1");
    t.say("3", "Blocked by T-2", person("stranger", { trusted: false }));
    expect(await related(t, "3")).toEqual(["blocker T-1"]);
  });
});

describe("a brief", () => {
  test("holds the parent with its agreed criteria, and the parent's holds the child", async () => {
    const t = await pending();
    t.add({ title: "Log requests", description: "Part of T-1" });
    await t.run();
    for (const brief of t.briefs.slice(-2)) {
      expect(brief.related).toMatchObject([
        {
          relation: "parent",
          key: "T-1",
          description: "Finance needs it.",
          criteria: ["One row for each invoice"],
        },
      ]);
    }
    expect(await related(t, "1")).toEqual(["child T-2"]);
  });

  test("holds the tracker's links and the closed tasks that its search finds", async () => {
    const t = team();
    t.add({ ...ELSEWHERE, title: "Billing" });
    t.add({ title: "Crash when exporting invoices", description: "", closed: true });
    t.add({ title: "Invoice export crashes", description: "" });
    t.board.getRelations = async () => ({ parent: "1", children: ["gone"], blockers: [] });
    // On a busy board, open tasks alone would fill the limit.
    t.board.searchTasks = async ({ onlyClosed }) => [t.card(onlyClosed ? "2" : "3").task];
    expect((await t.client.assignment("3"))?.brief.related).toMatchObject([
      { relation: "parent", key: "T-1" },
      { relation: "similar", key: "T-2", closed: true },
    ]);
  });

  test("does without a search that fails", async () => {
    const t = team();
    t.add();
    t.board.searchTasks = async () => Promise.reject(new BoardError("rate-limited", "Too many searches."));
    expect((await t.ba()).outcomes).toEqual(["ready"]);
  });

  test("never holds a restricted task, even one that was listed before it became so", async () => {
    const t = team();
    t.add();
    t.add({ description: "Part of T-1. Blocked by T-1." });
    expect(await related(t, "2")).toEqual(["parent T-1"]);
    t.edit("1", { restricted: true });
    expect(await related(t, "2")).toEqual([]);
  });

  test("holds a task without the onlyTag only when it names that task", async () => {
    const t = team({}, { onlyTag: "agents" });
    t.add({ title: "Billing" });
    t.add({ description: "Part of T-3" });
    t.add({ description: "Part of T-1", tags: ["agents"] });
    expect(await related(t, "3")).toEqual(["parent T-1"]);
  });

  test("stays within its size, and cuts no secret in two", async () => {
    const t = team();
    const description = `${"word ".repeat(177)}ghp_${"a".repeat(36)} ${"word ".repeat(9000)}`;
    for (let count = 0; count < 40; count++) t.add({ description: `${description}\n\nPart of T-1` });
    const text = JSON.stringify(await t.client.related("1")) + JSON.stringify(await t.client.related("2"));
    expect(text.length).toBeLessThan(25_000);
    expect(text).not.toContain("ghp_");
  });

  test("holds none when they are turned off", async () => {
    const t = team({}, { relatedTasks: false });
    t.add();
    t.add({ description: "Part of T-1" });
    await t.run();
    expect(t.briefs.flatMap((brief) => brief.related ?? [])).toEqual([]);
  });
});

test("one listing serves all of a pass's briefs, and a change to a related task triggers no new analysis", async () => {
  const t = team();
  t.add({ ...ELSEWHERE, title: "Billing" });
  for (let count = 0; count < 12; count++) t.add({ description: "Part of T-1" });
  await t.run();
  expect(t.log.reads.filter((read) => read === "listTasks").length).toBe(1);
  t.edit("1", { description: "Never log query strings." });
  expect(await t.pass()).toMatchObject(FREE);
});

test("a hand-over names the open blockers, and a restricted one by its key alone", async () => {
  const t = team({}, { relatedTasks: false });
  t.add({ description: "Blocked by T-2, T-3 and T-4" });
  t.add({ ...ELSEWHERE, title: "Open a bank account" });
  t.add({ title: "Finished", closed: true });
  t.add({ ...ELSEWHERE, title: "Confidential", restricted: true });
  await t.run();
  t.say("1", "@approve-plan");
  await t.run();
  expect(t.place("1")).toEqual(PLANNED);
  expect(t.last("1")).toMatch(/Blocked by\W+T-2: Open a bank account\W+T-4\n/);
  expect(t.last("1")).not.toMatch(/T-3|Confidential/);
});

test("duplicates are ranked among the earlier tasks only, in any script", () => {
  const row = (id: string, title: string, ...duplicateOf: string[]) => ({
    id,
    title,
    description: "",
    duplicateOf,
  });
  const scores = scoreDuplicates([
    row("1", "NullPointerException in parseHeader"),
    row("2", "請求書の出力が失敗する"),
    row("3", "Parsing a header throws a null pointer", "1"),
    row("4", "請求書を出力できない", "2"),
    row("5", "Dark mode", "6"),
    row("6", "Dark mode"),
  ]);
  expect(scores.cases.map(({ ranked }) => ranked)).toEqual([["1"], ["2"], []]);
  expect(scores.top1).toBeCloseTo(2 / 3);
});

test("an answer to @explain-plan sees related tasks, and a look-up gives a task's criteria and plan", async () => {
  const t = await pending();
  t.add({ ...ELSEWHERE, title: "Ledger" });
  for (let at = 1; at <= 5; at++) t.say("2", `Ruling ${at}. ${"More. ".repeat(400)}`);
  t.say("1", "@explain-plan Does this fit T-2?");
  const [named] = (await t.client.question("1")).brief.related;
  expect(named).toMatchObject({ key: "T-2", commentsLeftOut: 3 });
  expect(named.comments.map(({ text }) => text.slice(0, 8))).toEqual(["Ruling 4", "Ruling 5"]);

  expect(await t.client.lookup.read("T-1")).toMatchObject({
    criteria: [{ text: "One row for each invoice" }],
    plan: expect.stringContaining("Write the export"),
  });
});
