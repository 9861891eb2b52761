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
  test("no ready task is questioned, and only unready ones that take reading to tell are passed", async () => {
    const misjudged = [];
    for (const { id, title, body, ready } of cases)
      if ((await byRules(title, body)).verdict !== (ready ? "ready" : "unclear")) misjudged.push(id);
    expect(misjudged).toEqual(["unready-20", "unready-24", "unready-28"]);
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
    ["xkqzj wvvbn", ""],
    ["mnbvc trwpl", "ghtrd"],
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
    "Try sqlx",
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
  test.each([
    ["Checkout is broken", "", ["Acceptance criteria"]],
    ["The app crashes", "", ["Acceptance criteria"]],
    ["As a clerk, I want to delete my drafts, so that my list is short", "", ["Acceptance criteria"]],
    ["A banner for when a payment fails", "", ["Acceptance criteria"]],
    ["Improve reporting", "The finance team spends hours on the monthly report.", ["Acceptance criteria"]],
    ["Search", "Make it better, see #2 and ask @writer. TBD", ["Acceptance criteria"]],
    ["Pin messages to the top of a channel", "", ["Acceptance criteria"]],
    [
      "Dark mode",
      "### Requirements\n- [x] I have read the guide\n- [x] This is no support question",
      ["Acceptance criteria"],
    ],
    ["Export invoices", "Users should be able to export invoices.", ["Acceptance criteria"]],
    ["Dark mode", "Definition of done:\n- Code reviewed\n- Tests pass", ["Acceptance criteria"]],
    [
      "Dark mode",
      "- [x] I have searched the issues\n- [x] I agree to follow the Code of Conduct",
      ["Acceptance criteria"],
    ],
    [
      "Dark mode",
      "### Checks\n- [x] I checked the docs\n- [x] The request is about one feature\n- [x] It concerns the latest release",
      ["Acceptance criteria"],
    ],
    ["Dark mode", "### Where\n- [ ] Web app\n- [x] Android", ["Acceptance criteria"]],
  ])("%s with %j is asked only for %j, with no suggestion", async (title, description, topics) => {
    const { questions } = await byRules(title, description);
    expect(questions.map(({ text }) => text.split(":")[0])).toEqual(topics);
    expect(questions.filter(({ suggestion }) => suggestion)).toEqual([]);
  });

  test.each(["New header", "Header looks wrong"])(
    "%s is asked what its lone picture shows",
    async (title) => {
      expect(await questionsOn(title, "Like this:\n\n![](https://example.com/a.png)")).toContain("picture");
    },
  );

  test.each([
    "Bump vitest to v4",
    "chore(deps): update dependency zod",
    "Upgrade to Node 22",
    "Fix typo in README",
    "docs: typo in the install guide",
    "Rename getUser to fetchUser",
    "Remove unused imports",
    "Increase the upload limit to 50 MB",
  ])("%s is ready as it is", async (title) => {
    expect((await byRules(title)).criteria).toEqual(["The change is made as the task describes."]);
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

  test.each([
    ["Autoscaling", "Set maxReplicas to 12"],
    ["Button colour", "The button should be blue."],
    ["Show due dates", "Hovering a row highlights its due date in yellow."],
    ["Port the installer changes", "Bug 4411 removed labels.manifest.\nPackaging is broken."],
    [
      "Cannot select text",
      "Steps to reproduce: open the page and drag over a list. It works in other browsers.",
    ],
    [
      "See all parcels",
      "As a clerk, I want to see a list of all parcels by number, town and weight, so that I can plan.",
    ],
    ["Fälligkeit", "Die Liste zeigt in jeder Zeile das Datum, an dem die Rechnung fällig wird."],
    ["Export", "What did you do?\n\nI exported the list, and the file came without its header row."],
  ])("%s with %j is not asked for a result", async (title, description) => {
    expect(await questionsOn(title, description)).toBe("");
  });

  test.each([
    "### Checklist\n- [ ] The bug occurs on the latest release\n- [x] No other issue reports it",
    "### Requirements\n- [ ] A clear title is given\n- [ ] Logs are attached to the report",
    "### Version\n4.2.1 on the staging server\n\n### Logs\n```shell\n\n```\n- [ ] Ich habe die Anleitung gelesen\n- [ ] Es gibt kein Duplikat",
  ])("a report with empty fields is not made ready by %j", async (boxes) => {
    const fields = "### What happened?\n\n_No response_\n\n### Expected behavior\n\n_No response_";
    expect(await questionsOn("[Bug]: Printing", `${fields}\n\n${boxes}`)).toMatch(/^Acceptance criteria: /);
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
    expect(await questionsOn("__init__ mangles 2*x*y")).toContain("“`__init__` mangles `2*x*y`”");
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
