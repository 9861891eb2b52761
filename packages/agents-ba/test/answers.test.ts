import { describe, expect, test } from "vitest";
import { asked, byRules, dialogue, said } from "./support.js";

const STORY = "As an accountant, I want to export my invoices, so that I can file my taxes";

const THREE_OPEN = `Done when:\n- Invoices are listed\n\nShould drafts be included? Do guests get it? Are credit notes included?`;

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
    "It's all in T-1",
    "1: It's all in T-1",
    "1: see #12 for the details",
    "The requirements are described in https://example.com/spec",
    "1: yes",
    "1: it should be user-friendly",
    "> The file must hold the date. It must hold the total.",
  ])("%j", async (comment) => {
    const task = await dialogue(STORY);
    expect((await task.reply(comment)).questions).toEqual(task.questions);
  });

  test.each(["This is important to us.", "It's all in T-1.", "Users should be able to export invoices."])(
    "the edit %j",
    async (text) => {
      const task = await dialogue(STORY);
      expect((await task.edit(text)).questions).toEqual(task.questions);
    },
  );

  test("thanks in another language, though handing over does", async () => {
    const task = await dialogue("Passwort zurücksetzen");
    expect((await task.reply("1. Danke, ist notiert")).questions).toEqual(task.questions);
    expect((await task.reply("Wie du meinst")).verdict).toBe("ready");
  });
});

describe("what settles everything", () => {
  test.each([
    "1: yes, 2: your call, 3: yes",
    "1. Yes\n2. No\n3. Up to you",
    "1. yes 2. no 3. yes",
    "1 yes 2 no 3 yes",
    "1. only sent ones 2. no 3. yes",
    "1) ok 2) ok 3) ok",
    "**1.** yes\n**2.** only paid ones\n**3.** no",
    "Q1: yes; Q2: no; Q3: no, leave them out",
    "1-3: yes",
    "1 yes, 2 and 3: your call",
    "1: yes. The rest is your call.",
    "Answers: 1. yes, 2. yes. Your call on the last one.",
    "Yes to all",
    "Your call",
    "Drafts are left out. Guests see no button. Credit notes are listed as negative amounts.",
  ])("%j, in a comment or in the description", async (reply) => {
    const inComment = await (await dialogue("Export", THREE_OPEN)).reply(reply);
    const inDescription = await (await dialogue("Export", THREE_OPEN)).edit(`${THREE_OPEN}\n\n${reply}`);
    expect(inComment.verdict).toBe("ready");
    expect(inDescription).toEqual({ ...inComment, score: expect.any(Number) });
  });

  test("three answers on one line stay three", async () => {
    const { assumptions } = await (await dialogue("Export", THREE_OPEN)).reply("1. yes 2. no 3. yes");
    expect(assumptions.map((text) => text.split(": ")[1])).toEqual(["Yes.", "No.", "Yes."]);
  });

  test("criteria in a comment, before anything was asked", async () => {
    const thread = [said("Acceptance criteria:\n- The file has one row per invoice")];
    expect((await byRules(STORY, "", thread)).criteria).toEqual(["The file has one row per invoice."]);
  });

  test("a numbered list in reply to one question is kept whole", async () => {
    const { criteria } = await (await dialogue(STORY)).reply(
      "1. The file is a CSV\n2. Dates are in ISO format",
    );
    expect(criteria).toEqual(["The file is a CSV.", "Dates are in ISO format."]);
  });

  test("a bug's details, of which only what should happen is a criterion", async () => {
    const labelled = "Steps: sign in. Expected: the dashboard opens. Actual: a white page.";
    expect(await (await dialogue("Login broken")).reply(labelled)).toMatchObject({
      criteria: ["Expected result: the dashboard opens."],
      assumptions: ["What happens today: a white page.", "To see the fault: sign in."],
    });
    const prose = "When I click Sign in on Safari 17 I get error 500. It should open the dashboard.";
    expect((await (await dialogue("Login broken")).reply(prose)).criteria).toEqual([
      "It should open the dashboard.",
    ]);
  });
});

describe.each([
  ["Show due dates", ""],
  ["Due dates", "As an accountant, I want to see due dates, so that I can chase late payers."],
  ["Show due dates", "Customers keep asking for this. We currently look them up by hand."],
])("a result counts wherever it is written: %s %j", (title, description) => {
  test.each([
    ["A tester opens the invoice list and sees a due date on each row."],
    ["Hovering a row highlights its due date in yellow."],
    ["Put a date column in the invoice list.", "Overdue rows are red."],
    ["`GET /invoices` returns `due_date` for each invoice."],
    ["Die Liste zeigt in jeder Zeile das Datum, an dem die Rechnung fällig wird."],
  ])("%s", async (...sentences) => {
    const answer = sentences.join(" ");
    expect((await (await dialogue(title, description)).reply(answer)).criteria).toEqual(sentences);
    const edited = await (await dialogue(title, description)).edit(`${description}\n\n${answer}`);
    expect(edited.criteria).toEqual(sentences);
  });
});

test("a bug's right result can be added to its description, and its fault is not taken for it", async () => {
  const report = "When I add two mugs, the cart shows a total of 20.";
  const task = await dialogue("Total is wrong", report);
  expect((await task.reply("thanks")).questions).toEqual(task.questions);
  expect((await task.edit(`${report}\n\nThe total is 18.`)).criteria).toEqual(["The total is 18."]);
});

describe("follow-ups", () => {
  const start = () => dialogue("Export", THREE_OPEN);

  test("hold only what is open, and numbers refer to the newest list", async () => {
    const task = await start();
    const [first, , third] = task.questions;
    expect((await task.reply("2: no")).questions).toEqual([first, third]);
    expect((await task.reply("2: yes")).questions).toEqual([first]);
    expect((await task.reply("yes")).verdict).toBe("ready");
  });

  test("a numbered answer in the description stays with the round that it answered", async () => {
    const task = await start();
    const [, second, third] = task.questions;
    expect((await task.edit(`${THREE_OPEN}\n\n1: no`)).questions).toEqual([second, third]);
    expect((await task.reply("thanks")).questions).toEqual([second, third]);
  });

  test("a reply under a quoted question answers that question, and quoting them all answers nothing", async () => {
    const task = await start();
    const [first, second, third] = task.questions;
    const quoted = task.questions.map(({ text }, at) => `> ${at + 1}. ${text}`).join("\n");
    expect((await task.reply(`${quoted}\n\nSeen it, boss`)).questions).toEqual(task.questions);
    expect((await task.reply(`> 2. ${second?.text}\n\nNo`)).questions).toEqual([first, third]);
  });

  test("what is handed over can be named", async () => {
    const task = await start();
    expect((await task.reply("Your call on credit notes")).questions).toEqual(task.questions.slice(0, 2));
  });

  test("an edit can take the criteria away, or bring in a placeholder", async () => {
    const task = await dialogue("Uploads", "Done when:\n- The largest size is TBD");
    expect((await task.edit("")).questions[0]?.text).toMatch(/^Acceptance criteria: /);
    const { questions } = await task.edit("Done when:\n- The file is a CSV\n- The separator is TBD");
    expect(questions.map(({ text }) => text)).toEqual([expect.stringContaining("“The separator is TBD”")]);
  });

  test("a stored question on a topic that is no longer asked takes its answer, and is not repeated", async () => {
    const questions = [
      {
        text: "Acceptance criteria: What would a tester do?",
        suggestion: "An accountant can export invoices.",
      },
      { text: "Scope: For “export my invoices”, which fields go into the output?" },
      { text: "Audience: Who is “export my invoices” for?" },
    ];
    expect(await byRules(STORY, "", [asked(questions), said("1: yes, 2: date and total")])).toMatchObject({
      criteria: expect.arrayContaining(["An accountant can export invoices."]),
      assumptions: [expect.stringMatching(/which fields.* Date and total\.$/)],
    });
  });
});

describe("no placeholder is handed over", () => {
  const UPLOADS = "Done when:\n- The largest size is TBD\n- Files can be attached";

  test.each([
    [["1: 5 MB", "1: 10 MB"], "The largest size is 10 MB."],
    [["The largest size is 10 MB"], "The largest size is 10 MB."],
    [
      ["1: ten megabytes for pictures and one for text"],
      "The largest size is ten megabytes for pictures and one for text.",
    ],
    [["your call"], "The largest size is left to the developer."],
  ])("%j", async (replies, criterion) => {
    expect(await (await dialogue("Uploads", UPLOADS)).reply(...replies)).toMatchObject({
      criteria: [criterion, "Files can be attached"],
      assumptions: [],
    });
  });

  test("when the answer is written below it", async () => {
    const { criteria } = await (await dialogue("Uploads", UPLOADS)).edit(
      `${UPLOADS}\n\nThe largest size is 10 MB.`,
    );
    expect(criteria).toEqual(["The largest size is 10 MB.", "Files can be attached"]);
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
