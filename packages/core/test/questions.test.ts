import {
  boundReply,
  numberQuestions,
  questionList,
  questionState,
  readQuestions,
  renderAnswers,
} from "@joan-agents/core/internal";
import { parseBlocks } from "@joan-agents/core/markdown";
import { describe, expect, test } from "vitest";

const FORMAT = { number: 1, text: "Which file formats are needed?" };
const KEPT = { number: 2, text: "How long is the file kept?", suggestion: "30 days" };
const GUESTS = { number: 3, text: "Do guests get it?" };

const asked = (...questions) => ({ kind: "questions", author: "agent", text: "", questions });
const said = (text) => ({ kind: "person", author: "Pat", text });
const openAfter = (...thread) => questionState(thread).open.map(({ number }) => number);
const settledBy = (reply) =>
  questionState([asked(FORMAT, KEPT, GUESTS), said(reply)]).replies[0].questions.map(({ number }) => number);

describe("numbers", () => {
  test("a question that is asked again keeps its number, and a new one never takes a used number", () => {
    const thread = [asked(FORMAT, KEPT, GUESTS), asked(KEPT)];
    const next = numberQuestions(thread, [{ text: "Who may export?" }, { text: "Do *guests* get it?" }]);
    expect(next.map(({ number }) => number)).toEqual([3, 4]);
  });

  test("where an earlier release used a number twice, its newest use counts", () => {
    const thread = [asked(FORMAT, KEPT), asked({ ...KEPT, number: 1 })];
    expect(numberQuestions(thread, [FORMAT, KEPT]).map(({ number, text }) => [number, text])).toEqual([
      [1, KEPT.text],
      [3, FORMAT.text],
    ]);
    expect(openAfter(...thread, said("1: a week"))).toEqual([]);
  });

  test.each([[[FORMAT, KEPT, GUESTS]], [[KEPT, { ...GUESTS, number: 5 }]], [[GUESTS]]])(
    "a list reads back with its numbers: %j",
    (questions) => {
      const comment = `## Clarification Needed\n\nPlease clarify:\n\n${questionList(questions)}\n\nPlease respond.`;
      expect(readQuestions(parseBlocks(comment))).toEqual(questions);
    },
  );
});

describe("a reply settles the questions whose numbers it carries", () => {
  test.each([
    ["1: CSV\n2: @sam knows", [1, 2]],
    ["1: yes, 3: your call", [1, 3]],
    ["1. CSV\n3. no", [1, 3]],
    ["1. yes 2. number, weight and town 3. yes", [1, 2, 3]],
    ["1 yes 2 no", [1, 2]],
    ["**2.** a week", [2]],
    ["- 2) a week\r\n- 3) no", [2, 3]],
    ["Q1: CSV; Q3: no", [1, 3]],
    ["Thanks! 2: a week", [2]],
    ["3: no\n1: CSV", [1, 3]],
    ["1: CSV\n2. a week", [1, 2]],
    ["1-3: yes", [1, 2, 3]],
    ["1 to 3: your call", [1, 2, 3]],
    ["1, 2, and 3: your call", [1, 2, 3]],
    ["1: 500, 2: 30", [1, 2]],
    ["1: at most 2, 3: no", [1, 3]],
    ["1, 2: yes", [1, 2]],
    ["1: no; 2, 3: yes", [1, 2, 3]],
    ["1. 500.\n2. 30.", [1, 2]],
    ["1. 2.", [1]],
    ["1\\. CSV\n2\\. a week", [1, 2]],
    ["1 : CSV\n2\u00a0: 30 jours", [1, 2]],
    ["1/ CSV\n3/ non", [1, 3]],
    ["１：５０\n２：３０日", [1, 2]],
    ["1、CSV\n2、一周", [1, 2]],
    ["（1）CSV （2）一周", [1, 2]],
    ["### 1.\nCSV\n### 2.\na week", [1, 2]],
    ["@agents 1: CSV", [1]],
    ["1 and 3: yes", [1, 3]],
    ["1：CSV，2：一周", [1, 2]],
    ["Yes to all, thanks", [1, 2, 3]],
    ["1: Retry the first one, skip the last one", [1]],
    ["1: the limit is 2. Then it stops", [1]],
    ["1: 1. CSV 2. PDF", [1]],
    ["1:\n\n1. CSV\n2. PDF\n\n3: no", [1, 3]],
    ["1. These:\n   1. CSV\n   2. PDF", [1]],
    ["1:\n2: a week", [2]],
    ["1:\n```\n2: not an answer\n```", [1]],
    ["> 2. How long is the file kept?\nA week", [2]],
    ["> 1: CSV\n> 2: a week\n\n3: no", [3]],
  ])("%j settles %j", (reply, numbers) => {
    expect(settledBy(reply)).toEqual(numbers);
  });

  test.each([
    "will check",
    "CSV, for a week",
    "I cannot say yes to all of this",
    "2.5 MB at most, from 1:30 on",
    "7: no",
    "> 1: CSV\n> yes to all",
    "Acceptance criteria:\n1. The file has a header\n2. Drafts are left out",
    `${questionList([FORMAT, KEPT, GUESTS]).replace(/^/gm, "> ")}\n\nSeen it`,
  ])("%j settles none of three", (reply) => {
    expect(settledBy(reply)).toEqual([]);
  });

  test("the only open question needs no number, but quoted text does not answer it", () => {
    const thread = [asked(FORMAT, KEPT), said("1: CSV")];
    expect(openAfter(...thread, said("404: a week"))).toEqual([]);
    expect(openAfter(...thread, said("> a week"))).toEqual([2]);
  });

  test.each(["@approve-plan", "@revise-plan", "@explain-plan what do you mean?"])(
    "the command %j does not answer the only open question",
    (command) => {
      expect(openAfter(asked(KEPT), said(command))).toEqual([2]);
    },
  );

  test("an answer to a question that is no longer asked settles no other", () => {
    const thread = [asked(FORMAT, KEPT), asked(KEPT)];
    expect(openAfter(...thread, said("1: CSV"))).toEqual([2]);
    expect(openAfter(...thread, said(boundReply([{ question: FORMAT, text: "CSV" }])))).toEqual([2]);
    for (const question of [{ text: "Which colour?" }, { number: 2, text: "Its wording before an edit?" }])
      expect(openAfter(...thread, said(boundReply([{ question, text: "2: red" }])))).toEqual([2]);
  });

  test("a numbered list below a plan is no reply", () => {
    const plan = { kind: "plan", author: "agent", text: "" };
    expect(questionState([asked(FORMAT), plan, said("1. Use a stream")]).replies).toEqual([]);
  });
});

test.each(["1. CSV 2. PDF", "1. CSV\n2. PDF", "2: PDF", "yes to all", "> 5 MB", "```\nunclosed"])(
  "the bound answer %j settles its own question and no other",
  (text) => {
    const reply = boundReply([
      { question: FORMAT, text },
      { question: GUESTS, text: "no" },
    ]);
    expect(settledBy(reply)).toEqual([1, 3]);
  },
);

describe("the Answers section", () => {
  const answersTo = (...replies) =>
    renderAnswers(questionState([asked(FORMAT, KEPT, GUESTS), ...replies.map(said)]).replies);

  test.each([
    ["500.", "> 500\\."],
    ["1. 500.\n2. 30.", "> 1\\. 500.\n> 2\\. 30."],
    ["1. -\n2. a week", "> 1\\. -\n> 2\\. a week"],
    ["Limits:\n- 500.\n- 30.", "> - 500\\.\n> - 30\\."],
    ["1. Steps\n   1. first\n   3. third", ">    3. third"],
    ["# As in *the* [spec](https://example.com/spec)", "**As in the spec (https://example.com/spec)**"],
    ["# Keep it ~~for ever~~ a week", "**Keep it ~~for ever~~ a week**"],
    ['[This](https://example.com "only on Fridays")', "only on Fridays"],
  ])("loses nothing of %j", (reply, shown) => {
    expect(answersTo(reply)).toContain(shown);
  });

  test("shows each reply whole, below its questions and their suggestions", () => {
    expect(answersTo("Never export drafts.", "1: CSV for names, PDF for everything else\n2: yes")).toBe(
      [
        "Pat also wrote:",
        "> Never export drafts.",
        "**1.** Which file formats are needed?",
        "**2.** How long is the file kept?\nSuggested answer: 30 days",
        "Pat answered:",
        "> 1: CSV for names, PDF for everything else\n> 2: yes",
      ].join("\n\n"),
    );
  });

  test("keeps numbers, quotes and the addresses of images, and mentions nobody", () => {
    const answers = answersTo("1. @sam knows\n3. ![like this](https://example.com/a.png)\n\n> old mail");
    expect(answers).toContain("> 1\\. `@sam` knows\n> 3\\. like this (https://example.com/a.png)");
    expect(answers).toContain("> > old mail");
  });

  test("does not repeat a question that the reply quotes", () => {
    const answers = answersTo(boundReply([{ question: GUESTS, text: "No" }]));
    expect(answers.split(GUESTS.text)).toHaveLength(2);
  });
});
