import { expect, test } from "vitest";
import { byRules, dialogue } from "./support.js";

const EXAMPLE = "Steps to reproduce:\n\n```\nshelf.count_items(None)\n```\n\n";

/** The criteria of a developer's report, once anything that is asked has been left to us. */
async function criteriaOf(title: string, description = "") {
  const verdict = await byRules(title, EXAMPLE + description);
  if (verdict.verdict === "ready") return verdict.criteria;
  return (await (await dialogue(title, EXAMPLE + description)).reply("your call")).criteria;
}

test.each([
  ["Shelf.only() crash on empty shelves", "Shelf.only() must not crash on empty shelves."],
  ["Cannot override count_items()", "It is possible to override count_items()."],
  ["restock crashes on empty shelves", "restock no longer crashes on empty shelves."],
  ["Refactor Shelf.only()", "The change “Refactor Shelf.only()” is made as the task describes."],
])("the title %j implies a sound sentence", async (title, criterion) => {
  expect(await criteriaOf(title)).toEqual([criterion]);
});

test.each([
  ["What I expect is that I should be able to count any shelf.", "It should be possible to count any shelf."],
  ["The list is ascending but I expect the order to be descending.", "The order should be descending."],
  [
    "I would expect that both calls would give one result but this is not the case.",
    "Both calls should give one result.",
  ],
])("uses what the body expects: %s", async (sentence, criterion) => {
  expect(await criteriaOf("Shelf.only() crashes on empty shelves", sentence)).toContain(criterion);
});

test("a sentence that answers two questions is one criterion", async () => {
  const sentences = [
    "The file is a CSV with all of the orders.",
    "If there are no orders the button is disabled.",
  ];
  const task = await dialogue("Order export", "As a customer I want to download my orders");
  expect((await task.reply(sentences.join(" "))).criteria).toEqual(sentences);
});

test("what can wait is an assumption, not a criterion", async () => {
  const task = await dialogue("Dark mode");
  const verdict = await task.reply(
    "1. A toggle in the header switches the theme\n2. Emails can wait\n3. Everyone",
  );
  expect(verdict.criteria).toEqual(["A toggle in the header switches the theme."]);
  expect(verdict.assumptions).toContain("Scope: Emails can wait.");
});

test.each([
  ["Put an email field in the footer.", "Submitting it shows a thank-you message."],
  ["Customers can leave 1 to 5 stars.", "The product page shows the average."],
])("an edit in plain prose is taken whole: %s", async (...sentences) => {
  expect((await (await dialogue("Feedback")).edit(sentences.join(" "))).criteria).toEqual(sentences);
});

test.each([
  ["Passwort zurücksetzen", "1. Danke, ist notiert\n2. Alles klar", "Wie du meinst"],
  ["订单导出", "1. 收到\n2. 好的，谢谢", "你决定"],
])("for %s, thanks settle nothing and handing over settles all", async (title, thanks, handOver) => {
  const task = await dialogue(title);
  expect((await task.reply(thanks)).questions).toEqual(task.questions);
  expect((await task.reply(handOver)).verdict).toBe("ready");
});
