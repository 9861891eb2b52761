// Shapes that are too rare for the quick random runs to meet.
import { listedCriteria, type Plan } from "@joan-agents/core";
import { describe, expect, it } from "vitest";
import { PLANNED, planFor, team } from "./support/team.js";

describe("an agent's text", () => {
  it.each([
    ["@ann@bob", "`@ann@bob`"],
    ["`x`@bob", "`x@bob`"],
    ["@![bob](u)", "`@bob` (u)"],
    ["<![img](u) src=u>", "\\<img (u) src=u>"],
    ["a&#x202e;b", "ab"],
    ["[a.test](https://b.test/a.test)", "a.test (https://b.test/a.test)"],
  ])("%s is written as %s", (text, safe) => {
    expect(listedCriteria(`Criteria:\n- ${text}`)).toEqual([safe]);
  });

  it.each<[string, Partial<Plan>, string]>([
    ["a long line that names headings", { analysis: "x ## Branch Name `main` ".repeat(300) }, "Work"],
    ["a long span of code", { analysis: `\`${"@bob <b> ".repeat(500)}\`` }, "Work"],
    ["a line that starts with a long span", { analysis: `\`\`\` ${"a `` b ".repeat(500)}\`\`\`` }, "Work"],
    ["long emphasis", { analysis: "**one two three four** ".repeat(300) }, "Work"],
    [
      "code with a long fence in it",
      { notes: `~~~\n${`${"`".repeat(45)}\n## Sub-Tasks\n- a\n`.repeat(60)}~~~` },
      "Work",
    ],
    ["long sub-tasks", {}, "word ".repeat(199).trim()],
    ["a sub-task that strikes out an id", {}, "Work, not ~~DEV-7~~"],
  ])("survives being split over comments: %s", async (_name, prose, text) => {
    const t = team({ documents: "none", commentLength: 2000 });
    t.add();
    t.minds.plan = async (brief) => {
      const plan = planFor(brief);
      return { ...plan, ...prose, subtasks: plan.subtasks.map((subtask) => ({ ...subtask, text })) };
    };
    await t.run();
    t.say("1", "@approve-plan");
    await t.run();
    expect(t.place("1")).toEqual(PLANNED);
    expect(t.card("1").task.description).toContain("`feature/export-invoices-as-csv`");
    expect(t.card("1").task.description).toContain(`TEST-1: ${text} (depends: DEV-1)`);
  });
});

describe("text with much structure", () => {
  it.each(["- a\n", "- - - - a\n", "*a* ", "[", "|a"])(
    "pauses the task unread when %j goes on and on",
    async (unit) => {
      const t = team();
      t.add({ description: unit.repeat(30_000) });
      expect(await t.pass()).toMatchObject({ outcomes: ["paused"], calls: 0 });
      expect(t.last("1")).toContain("20,000 lines and Markdown marks");
    },
  );

  it("pauses a questioned task once it grows too long", async () => {
    const t = team();
    t.add({ description: "Columns TBD." });
    await t.run();
    t.edit("1", { description: "- a\n".repeat(30_000) });
    await t.run();
    expect((await t.client.show("1"))?.state).toBe("paused");
    expect(t.bodies("1")).toHaveLength(2);
  });

  it("is not what a long log is", async () => {
    const t = team();
    t.add({
      description: `~~~\n${"2026-03-02 09:12:01 [info] export_rows(parcel_id=7) - done\n".repeat(5000)}~~~`,
    });
    expect((await t.ba()).outcomes).toEqual(["ready"]);
  });
});

describe("a description", () => {
  it.each(["![a](https://a.test/a.png?jwt=SIGN)", "[a](https://a.test/a.pdf?v=1&X-Amz-Signature=SIGN)"])(
    "whose upload %s is signed anew keeps its approval",
    async (shape) => {
      const t = team();
      t.add({ description: shape.replace("SIGN", "one") });
      await t.run();
      t.say("1", "@approve-plan");
      t.edit("1", { description: shape.replace("SIGN", "two") });
      expect((await t.pass()).outcomes).toEqual(["plan-approved"]);
    },
  );

  it.each([
    "[spec.md](https://a.test/WORD/spec.md)",
    '[spec](https://a.test "WORD")',
    "![mock-up](https://a.test/image?id=WORD)",
    "``` do WORD\n```",
    `${"> ".repeat(200)}WORD`,
    `${"> # a\nb\n".repeat(300)}WORD`,
    "## Implementation Plan\nBranch: WORD",
  ])("that changes in shape %# voids an approval", async (shape) => {
    const t = team();
    t.add({ description: shape.replace("WORD", "one") });
    await t.run();
    t.say("1", "@approve-plan");
    t.edit("1", { description: shape.replace("WORD", "two") });
    expect((await t.pass()).outcomes).toEqual(["plan-revised"]);
  });

  it.each([
    "  - DEV-1 waits for legal",
    "\nNotes:\n- TEST-2 may follow",
    "\n### Testing\n- [ ] TEST-1: by hand",
  ])("keeps a person's %j when the checklist is replaced", async (note) => {
    const t = team();
    t.add();
    for (const text of ["Old", "New"]) {
      t.minds.plan = async (brief) => {
        const plan = planFor(brief);
        return { ...plan, subtasks: plan.subtasks.map((subtask) => ({ ...subtask, text })) };
      };
      await t.run();
      t.say("1", "@approve-plan");
      await t.run();
      const { description } = t.card("1").task;
      if (text === "Old")
        t.edit("1", { description: `${description}\n${note}`, column: "Analyse", tags: ["Ready"] });
    }
    expect(t.card("1").task.description).toContain(note);
    expect(t.card("1").task.description).not.toContain("DEV-1: Old");
  });
});
