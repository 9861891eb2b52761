import { describe, expect, test } from "vitest";
import { asked, byRules, dialogue, said } from "./support.js";

const STORY = "As an accountant, I want to export my invoices, so that I can file my taxes";
const THREE_OPEN = `Done when:\n- Invoices are listed\n\nShould drafts be included? Do guests get it? Are credit notes included?`;
const AS_ANSWERED = "The change is made as the task describes, and as the answers say.";

describe("a reply", () => {
  test.each(["1: yes, 2: your call, 3: yes", "1. only sent ones 2. no 3. yes", "1-3: yes", "Yes to all"])(
    "%j settles three questions, and adds no criterion",
    async (reply) => {
      const verdict = await (await dialogue("Export", THREE_OPEN)).reply(reply);
      expect(verdict).toMatchObject({ verdict: "ready", criteria: ["Invoices are listed"], assumptions: [] });
    },
  );

  test("settles only the questions whose numbers it carries, and those numbers never change", async () => {
    const task = await dialogue("Export", THREE_OPEN);
    const [first, second, third] = task.questions;
    expect((await task.reply("Drafts are left out.")).questions).toEqual([first, second, third]);
    expect((await task.reply("2: no")).questions).toEqual([first, third]);
    expect((await task.reply("2: yes")).questions).toEqual([first, third]);
    expect((await task.reply("3: yes")).questions).toEqual([first]);
    expect((await task.reply("Only my own.")).verdict).toBe("ready");
  });

  test("is never woven into a criterion", async () => {
    const task = await dialogue("Export", "Done when:\n- The formats are TBD\n- The file is kept for TBD");
    const { criteria } = await task.reply("1: CSV\n2: @sam knows");
    expect(criteria).toEqual(["The formats are TBD", "The file is kept for TBD"]);
  });

  test("that gives the result is pointed at", async () => {
    const { criteria } = await (await dialogue(STORY)).reply(
      "I'm away until the 5th, and the limit is 500 rows.",
    );
    expect(criteria).toEqual([AS_ANSWERED]);
  });

  test("that lists acceptance criteria gives them, even before anything was asked", async () => {
    const thread = [said("Acceptance criteria:\n- The file has one row per invoice")];
    expect((await byRules(STORY, "", thread)).criteria).toEqual(["The file has one row per invoice"]);
  });

  test("still counts after the title is edited", async () => {
    const { questions } = await byRules(STORY);
    expect((await byRules("Invoice export", "", [asked(questions)])).questions).toEqual(questions);
    expect((await byRules("Invoice export", "", [asked(questions), said("A CSV file")])).verdict).toBe(
      "ready",
    );
  });
});

describe("an edit", () => {
  test.each([
    ["", "A tester opens the invoice list and sees a due date on each row."],
    ["Done when:\n- The largest size is TBD", "Done when:\n- The largest size is 10 MB"],
    ["Done when:\n- Search is fast", "Done when:\n- Search is fast\n- It takes under 300 ms"],
    [THREE_OPEN, `${THREE_OPEN}\n\nNone of them.`],
  ])("of %j to %j removes the gap", async (before, after) => {
    const task = await dialogue("Invoices", before);
    expect(task.questions).not.toEqual([]);
    expect((await task.edit(after)).verdict).toBe("ready");
  });

  test.each(["This is important to us.", "It's all in T-1.", "Users should be able to export invoices."])(
    "that adds only %j leaves the question open",
    async (text) => {
      const task = await dialogue(STORY);
      expect((await task.edit(text)).questions).toEqual(task.questions);
    },
  );

  test("can take the criteria away, or bring in a placeholder", async () => {
    const task = await dialogue("Uploads", "Done when:\n- The largest size is TBD");
    expect((await task.edit("")).questions[0]?.text).toMatch(/^Acceptance criteria: /);
    const { questions } = await task.edit("Done when:\n- The file is a CSV\n- The separator is TBD");
    expect(questions.map(({ text }) => text)).toEqual([expect.stringContaining("“The separator is TBD”")]);
  });
});

test("a stored question on a topic that is no longer asked is not repeated", async () => {
  const questions = [
    {
      text: "Acceptance criteria: What would a tester do?",
      suggestion: "An accountant can export invoices.",
    },
    { text: "Audience: Who is “export my invoices” for?" },
  ];
  expect((await byRules(STORY, "", [asked(questions), said("1: yes")])).verdict).toBe("ready");
});

test("a model's questions stay open until they are answered, and nothing general is added", async () => {
  const questions = [{ text: "Which file format is needed?" }, { text: "Are cancelled invoices included?" }];
  const thread = [asked(questions), said("2: no")];
  expect((await byRules(STORY, "", thread)).questions).toEqual([questions[0]]);
  expect((await byRules(STORY, "", [...thread, said("CSV")])).criteria).toEqual([AS_ANSWERED]);
});
