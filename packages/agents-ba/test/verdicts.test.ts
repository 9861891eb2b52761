import { readFileSync } from "node:fs";
import { businessAnalyst } from "@joan-agents/agents-ba";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { asked, briefOf, byRules, freeMeter, said } from "./support.js";

const cases = readFileSync(new URL("fixtures/product-tasks.jsonl", import.meta.url), "utf8")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));

const questionsOn = async (title: string, description = "") =>
  (await byRules(title, description)).questions.map(({ text }) => text).join("\n");

describe("model-labelled product tasks", () => {
  test.each(cases)("$id: $title", async ({ title, body, ready }) => {
    const { verdict, score } = await byRules(title, body);
    expect(verdict).toBe(ready ? "ready" : "unclear");
    expect(score >= 0.5).toBe(ready);
  });

  test("line ends make no difference", async () => {
    for (const { title, body } of cases) {
      expect(await byRules(title, body.replaceAll("\n", "\r\n"))).toEqual(await byRules(title, body));
    }
  });
});

describe("invalid tasks", () => {
  test.each([
    ["", "Users can export their invoices."],
    ["  ", ""],
    ["asdfghjkl", ""],
    ["asdf qwer zxcv", "sdfkjh wkejrh"],
    ["xkqzj vbnmw plkjh", "qwrtp zzxcv"],
    ["aaaaaaa", "bbbb"],
    ["???", "..."],
    ["Lorem ipsum", "Lorem ipsum dolor sit amet, sed do eiusmod tempor"],
    ["фыва йцук", ""],
  ])("%j with %j is invalid", async (title, description) => {
    expect(await byRules(title, description)).toMatchObject({ verdict: "invalid", score: 0 });
  });

  test.each([
    "SSO",
    "i18n",
    "Upgrade sqlx",
    "HTTPS",
    "nginx",
    "404",
    "Property strengths",
    "Zgłoś błąd",
    "Wachtwoord opnieuw instellen",
    "Rechtschreibprüfung",
    "تصدير الفواتير",
    "चालान निर्यात करें",
    "ส่งออกใบแจ้งหนี้",
  ])("%s is only short", async (title) => {
    expect((await byRules(title)).verdict).toBe("unclear");
  });

  test("a real description outweighs a meaningless title", async () => {
    expect((await byRules("asdf", "Acceptance criteria:\n- The page lists orders")).verdict).toBe("ready");
  });
});

describe("questions", () => {
  test("a bug report is asked what happens, what should, and how to see it", async () => {
    expect(await questionsOn("Checkout is broken")).toMatch(
      /should happen instead.*\nWhat happens: .*\nSteps: /,
    );
  });

  test("a story is asked for criteria, its scope and an edge case, each with a suggestion", async () => {
    const { questions } = await byRules("As a clerk, I want to delete my drafts, so that my list is short");
    expect(questions).toEqual([
      { text: expect.stringContaining("“delete my drafts”"), suggestion: "A clerk can delete their drafts." },
      { text: expect.stringMatching(/^Scope: .*undo/), suggestion: expect.any(String) },
      { text: expect.stringMatching(/^Edge case: /), suggestion: expect.any(String) },
    ]);
  });

  test.each([
    ["- The page loads quickly", "“quickly” in “The page loads quickly”"],
    ["- The limit is TBD", "“The limit is TBD”"],
    ["\nDo guests count?", "“Do guests count?”"],
    ["- [insert criterion]", "“[insert criterion]”"],
  ])("among good criteria, %j is quoted and nothing else is asked", async (line, quoted) => {
    const { questions } = await byRules("Orders", `Acceptance criteria:\n- The page lists orders\n${line}`);
    expect(questions).toEqual([expect.objectContaining({ text: expect.stringContaining(quoted) })]);
  });

  test("words in code and in quoted strings are not the author's", async () => {
    const description = 'Done when:\n- The button says "Quick and easy"\n- No `TODO` is left in the page';
    expect((await byRules("Button", description)).verdict).toBe("ready");
  });

  test("there are at most five, and the missing criteria come first", async () => {
    const open = ["colour", "size", "owner", "name", "order", "limit"].map((word) => `The ${word} is TBD.`);
    const { questions } = await byRules("Labels", open.join("\n\n"));
    expect(questions).toHaveLength(5);
    expect(questions[0]?.text).toMatch(/^Acceptance criteria: /);
  });

  test("a quotation keeps unmarked code intact", async () => {
    expect(await questionsOn("__init__ fails for 2*x*y")).toContain("“`__init__` fails for `2*x*y`”");
  });
});

describe("criteria", () => {
  test("the author's list is kept in its order, without ids or boxes", async () => {
    const description =
      "## Acceptance criteria\n- [x] AC-1: **Paid** invoices are listed\n- [ ] AC-2: `total` has two decimals";
    expect((await byRules("Invoices", description)).criteria).toEqual([
      "Paid invoices are listed",
      "`total` has two decimals",
    ]);
  });

  test("a list that is too long says how much was left out", async () => {
    const list = Array.from({ length: 40 }, (_, at) => `- Column ${at} is shown`).join("\n");
    const { criteria } = await byRules("Columns", `Acceptance criteria:\n${list}`);
    expect(criteria).toHaveLength(30);
    expect(criteria.at(-1)).toContain("11 further");
  });

  test("a developer's report gives the result that it expects, and its title turned round", async () => {
    const report = [
      "```\n>>> slugify('')\nIndexError: string index out of range\n```",
      "This is because `slugify` in `text.py` reads `value[0]`.",
      "I would expect `slugify('')` to return an empty string.",
    ];
    expect((await byRules("slugify() crashes on empty input", report.join("\n\n"))).criteria).toEqual([
      "slugify() no longer crashes on empty input (today: `IndexError: string index out of range`).",
      "`slugify('')` should return an empty string.",
    ]);
  });
});

test("the rules say once that they cannot read a definition of ready", async () => {
  const warnings: string[] = [];
  const analyst = businessAnalyst({ definitionOfReady: "Every task has an estimate." });
  const context = { meter: freeMeter, warn: (text: string) => warnings.push(text) };
  for (const title of ["One", "Two"]) await analyst.analyse(briefOf(title), context);
  expect(analyst.method).toBe("rules");
  expect(warnings).toEqual([expect.stringContaining("definition of ready")]);
});

describe("any text gets a verdict that fits the contract", () => {
  test("mixtures of Markdown, cues and noise", async () => {
    const piece = fc.oneof(
      fc.constantFrom(
        ..."\n|\n\n|- |1: |2. |> |# |```|`|*|“|”|TBD|?|yes|your call|fast| should |Acceptance criteria:\n- |As a x, I want |Expected: ".split(
          "|",
        ),
      ),
      fc.string({ unit: "binary", maxLength: 6 }),
      fc.constant("word ".repeat(300)),
    );
    const text = fc.array(piece, { maxLength: 14 }).map((pieces) => pieces.join(""));
    const property = fc.asyncProperty(text, text, text, async (title, description, reply) => {
      const first = await byRules(title, description);
      const second = await byRules(title, description, [asked(first.questions), said(reply)]);
      for (const { verdict, score } of [first, second]) expect(score >= 0.5).toBe(verdict === "ready");
    });
    await fc.assert(property, { seed: 1, numRuns: 150 });
  });

  // Quadratic work on this much text would take hours.
  test.each(["a", "[", "> ", "<!--", "1: ", "a? ", '"a. B', "*a "])("half a megabyte of %j", async (unit) => {
    const text = unit.repeat(2 ** 18 / unit.length);
    const { questions } = await byRules("Export invoices");
    expect((await byRules("Export invoices", text, [asked(questions), said(text)])).verdict).not.toBe(
      "invalid",
    );
  });
});
