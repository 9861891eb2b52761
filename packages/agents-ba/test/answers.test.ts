import { describe, expect, test } from "vitest";
import { asked, byRules, dialogue, said } from "./support.js";

const STORY = "As an accountant, I want to export my invoices, so that I can file my taxes";

describe("what settles nothing", () => {
  test.each([
    "thanks, noted",
    "Thanks! Good questions.",
    "ok",
    "will check",
    "I'll ask the customer and get back to you by 5 pm.",
    "Let me think about which invoices should be included.",
    "What do you mean by the output?",
    "1: not sure yet\n2: TBD\n3: what do you suggest?",
    "1: will check, 2: will check, 3: will check",
    "Yes, I'll look into it",
    "no",
    "Moving this to sprint 14, it is high priority.",
    "@finance can you answer these?",
    "I have updated the description.",
    "Nice weather today, and the office has a new coffee machine.",
    "We discussed the export of invoices in the meeting, and everyone agrees that it is a good idea.",
    "Vielen Dank, ich schaue es mir an.",
    "谢谢",
    "asdf qwer zxcv",
    "1: it should be user-friendly",
    "> The file must hold the date. It must hold the total.",
  ])("%j", async (comment) => {
    const task = await dialogue(STORY);
    expect((await task.reply(comment)).questions).toEqual(task.questions);
  });

  test("an edit that says nothing new", async () => {
    const task = await dialogue(STORY);
    expect((await task.edit("This is important to us.")).questions).toEqual(task.questions);
  });

  test("yes, where nothing was suggested", async () => {
    const task = await dialogue("Checkout is broken");
    expect((await task.reply("1: yes")).questions).toEqual(task.questions);
  });
});

describe("what settles everything", () => {
  test.each([
    "1: yes, 2: your call, 3: yes",
    "1. Yes\n2. Yes\n3. Up to you",
    "1) ok 2) ok 3) ok",
    "**1.** yes\n**2.** all fields\n**3.** an empty file",
    "Q1: yes; Q2: date and total; Q3: no, give an empty file",
    "1-3: yes",
    "1 yes, 2 and 3: your call",
    "1: yes. The rest is your call.",
    "Answers: 1. yes, 2. yes. Your call on the last one.",
    "Yes to 1 and 2, 3 is your call",
    "One row per invoice with date, customer and total, from the billing page. CSV is enough for the tax office.",
    "Yes to all",
    "Your call",
    "Thanks, go with your suggestions.",
    "Acceptance criteria:\n1. The CSV has a header row\n2. Amounts have two decimals",
    "- a CSV file with one row per invoice\n- dates in ISO format",
    "The export should be a CSV with the date, customer and total. If there are no invoices, show a message.",
    "Die Datei soll für jede Rechnung das Datum und den Betrag enthalten. Wenn es keine Rechnungen gibt, wird eine Meldung angezeigt.",
  ])("%j", async (comment) => {
    const task = await dialogue(STORY);
    expect(await task.reply(comment)).toMatchObject({ verdict: "ready" });
  });

  test("criteria added to the description", async () => {
    const task = await dialogue(STORY);
    expect((await task.edit("Acceptance criteria:\n- The file has one row per invoice")).criteria).toEqual([
      "The file has one row per invoice",
    ]);
  });

  test("criteria in a comment, before anything was asked", async () => {
    const thread = [said("Acceptance criteria:\n- The file has one row per invoice")];
    expect((await byRules(STORY, "", thread)).criteria).toEqual(["The file has one row per invoice."]);
  });

  test("a bug's details under labels, on one line", async () => {
    const task = await dialogue("Login broken");
    expect(
      await task.reply("Steps: sign in. Expected: the dashboard opens. Actual: a white page."),
    ).toMatchObject({
      criteria: ["Expected result: the dashboard opens."],
      assumptions: ["What happens today: a white page.", "To see the fault: sign in."],
    });
  });

  test("a bug's details in prose, of which only what should happen is a criterion", async () => {
    const task = await dialogue("Login broken");
    const verdict = await task.reply(
      "When I click Sign in on Safari 17 I get error 500. It should open the dashboard.",
    );
    expect(verdict.criteria).toEqual(["It should open the dashboard."]);
  });
});

test("a colleague answers one question, the author one in the description, and one is our call", async () => {
  const task = await dialogue(STORY);
  expect(task.questions).toHaveLength(3);
  const verdict = await task.edit(
    "Only the date, customer and total are exported.",
    "1: The billing page has a button that downloads a CSV file",
    "3: your call",
  );
  expect(verdict.criteria).toEqual([
    "Only the date, customer and total are exported.",
    "The billing page has a button that downloads a CSV file.",
  ]);
  expect(verdict.assumptions).toEqual([expect.stringContaining(`${task.questions[2]?.suggestion}`)]);
});

describe("follow-ups", () => {
  test("hold only what is open, and numbers refer to the newest list", async () => {
    const task = await dialogue(STORY);
    const [first, , third] = task.questions;
    expect((await task.reply("2: date and total")).questions).toEqual([first, third]);
    expect((await task.reply("2: yes")).questions).toEqual([first]);
    expect((await task.reply("yes")).criteria).toEqual([
      first?.suggestion,
      expect.stringMatching(/^Which records and fields.* Date and total\.$/),
      third?.suggestion,
    ]);
  });

  test("a reply under a quoted question answers that question", async () => {
    const task = await dialogue(STORY);
    const [first, second, third] = task.questions;
    expect((await task.reply(`> 2. ${second?.text}\n\nDate and total`)).questions).toEqual([first, third]);
  });

  test("a short answer is written down with what it answers", async () => {
    const { criteria } = await (await dialogue(STORY)).reply("1: yes, 2: yes, 3: an empty file");
    expect(criteria).toContain("When there is nothing to output: an empty file.");
  });

  test("what is handed over can be named", async () => {
    const task = await dialogue(STORY);
    expect((await task.reply("Your call on the edge case")).questions).toEqual(task.questions.slice(0, 2));
  });

  test("quoting the whole comment answers nothing", async () => {
    const task = await dialogue(STORY);
    const quoted = task.questions.map(({ text }, at) => `> ${at + 1}. ${text}`).join("\n");
    expect((await task.reply(`${quoted}\n\nSeen it, boss`)).questions).toEqual(task.questions);
  });

  test("a later answer replaces an earlier one", async () => {
    const task = await dialogue("Uploads", "Done when:\n- Files can be attached\n- The largest size is TBD");
    expect((await task.reply("1: 5 MB", "1: 10 MB")).criteria).toEqual([
      "Files can be attached",
      "The largest size is 10 MB.",
    ]);
  });

  test("deleting the criteria does not mend them", async () => {
    const task = await dialogue("Uploads", "Done when:\n- The largest size is TBD");
    expect((await task.edit("")).questions[0]?.text).toMatch(/^Acceptance criteria: /);
  });

  test("an edit can bring in a new placeholder", async () => {
    const task = await dialogue(STORY);
    const { questions } = await task.edit("Done when:\n- The file is a CSV\n- The separator is TBD");
    expect(questions.map(({ text }) => text)).toEqual([expect.stringContaining("“The separator is TBD”")]);
  });
});

describe("a vague word", () => {
  const start = () => dialogue("Search", "Done when:\n- Titles are searched\n- Search is fast");

  test("is not settled by another", async () => {
    const task = await start();
    expect((await task.reply("It should be really quick")).questions).toEqual(task.questions);
  });

  test("is replaced by its measure", async () => {
    expect((await (await start()).reply("under 300 ms")).criteria).toEqual([
      "Titles are searched",
      "“Search is fast”, where “fast” means: under 300 ms.",
    ]);
  });

  test("is settled by a measure in the description", async () => {
    const verdict = await (await start()).edit(
      "Done when:\n- Titles are searched\n- Search is fast\n- It takes under 300 ms",
    );
    expect(verdict.verdict).toBe("ready");
  });
});

test.each(["Yes.", "No."])("%s answers the author's own yes-or-no question", async (answer) => {
  const task = await dialogue("Export", "Done when:\n- Invoices are listed\n\nShould drafts be included?");
  expect((await task.reply(`1: ${answer}`)).assumptions).toEqual([`“Should drafts be included?”: ${answer}`]);
});

describe("questions that a model or another agent asked", () => {
  const questions = [
    { text: "Which file format is needed?" },
    { text: "Should cancelled invoices be included?" },
  ];

  test("stay open until they are answered", async () => {
    const thread = [asked(questions), said("Cancelled invoices are left out.")];
    expect((await byRules(STORY, "", thread)).questions).toEqual([questions[0]]);
  });

  test("are settled by number, and nothing new is asked", async () => {
    const verdict = await byRules(STORY, "", [asked(questions), said("1: CSV, 2: no")]);
    expect(verdict.criteria).toContain("Which file format is needed? CSV.");
    expect(verdict.assumptions).toEqual(["Should cancelled invoices be included? No."]);
  });
});

test("an answer under the wrong number still fills the blank that it speaks of", async () => {
  const task = await dialogue("Export invoices", `${STORY}. The columns are TBD.`);
  const { verdict, criteria } = await task.reply(
    "1. The columns are number, date and total.\n\nAcceptance criteria:\n- The file has a header row",
  );
  expect(verdict).toBe("ready");
  expect(criteria).toContain("The columns are number, date and total.");
});
