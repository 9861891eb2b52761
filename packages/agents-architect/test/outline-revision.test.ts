import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { briefFor, filesOf, outliner, SHOP, said, textsOf } from "./outline-support.js";

const TITLE = "Charge a late fee on an invoice";
const [FEE, REMINDER] = ["`totalDue` includes the late fee", "`sendReminder` mentions the late fee"];
const brief = briefFor(TITLE, [FEE, REMINDER]);

async function planned() {
  const tools = await outliner(SHOP);
  return { ...tools, first: await tools.plan(brief) };
}

test.each([
  "Duplicate, close it",
  "DEV-2 cannot work, drop it",
  "If it is hard, drop DEV-2",
  "Drop DEV-2's logging",
  "Change login.ts, not src/mailer.ts",
  "please:\n- add a test for leap years\n- drop DEV-2\n\nTests: use the auditor's figures",
  "The log says:\n```\ndrop DEV-2\n```",
  `${"It is long. ".repeat(200)}It ends here.`,
  "Zu groß",
])("feedback %# is kept whole as a reviewer's note, through later revisions", async (feedback) => {
  const { first, revise } = await planned();
  const second = await revise(first, brief, [`@revise-plan ${feedback}`]);
  expect(second.subtasks).toEqual(first.subtasks);
  expect(second.changes).toContain("kept whole as a reviewer's note");
  const third = await revise(second, brief, [], briefFor(TITLE, [FEE]));
  expect(third.notes).toContain(`Reviewer's note from Ada:\n\n${feedback}`);
});

test("quoted feedback stays marked as quoted, and drops nothing", async () => {
  const { first, revise } = await planned();
  const second = await revise(first, brief, ["@revise-plan Why?\n\n> drop DEV-2"]);
  expect(second.subtasks).toEqual(first.subtasks);
  expect(second.notes).toContain("Why?\n\n\\> drop DEV-2");
});

test("says so when nothing changed", async () => {
  const { first, revise } = await planned();
  expect(await revise(first, brief, ["@revise-plan"])).toEqual({
    ...first,
    changes: expect.stringMatching(/^Nothing/),
  });
});

test("removes a sub-task on request, unless the plan needs it", async () => {
  const { first, revise } = await planned();
  const second = await revise(first, brief, ["@revise-plan drop TEST-2"]);
  expect(second.subtasks.map(({ id }) => id)).toEqual(["DEV-1", "DEV-2", "TEST-1"]);
  expect((await revise(second, brief, ["@revise-plan drop DEV-2"])).changes).toMatch(/^Kept DEV-2/);
  const third = await revise(second, brief, ["@revise-plan drop TEST-1"]);
  expect((await revise(third, brief, ["@revise-plan"])).subtasks).toHaveLength(2);
});

test("acts on each line that is exactly a drop, and keeps a comment that says more", async () => {
  const { first, revise } = await planned();
  const feedback = "We have no mailer.\ndrop DEV-2\ndrop DEV-9";
  const { subtasks, changes, notes } = await revise(first, brief, [`@revise-plan\n${feedback}`]);
  expect(subtasks.map(({ id }) => id)).toEqual(["DEV-1", "TEST-1", "TEST-2"]);
  expect(changes).toMatch(/^Removed DEV-2, as asked. The task still asks for AC-2.* There is no DEV-9/);
  expect(notes).toContain(feedback);
});

test("changed requirements replace their own sub-tasks, and keep a reviewer's edits", async () => {
  const { first, revise } = await planned();
  const edited = structuredClone(first);
  edited.notes += "\n\nDeploy on a Monday.";
  edited.subtasks.push({ id: "DEV-7", text: "Tell accounting", dependsOn: ["DEV-1"], files: [], covers: [] });
  Object.assign(edited.subtasks[2] ?? {}, { text: "Test with the auditor's figures" });

  const second = await revise(
    edited,
    brief,
    [],
    briefFor(TITLE, [REMINDER, "The fee is waived once a year"]),
  );
  const texts = textsOf(second).join("\n");
  expect(texts).not.toContain("includes the late fee");
  for (const kept of ["DEV-7: Tell accounting", "auditor's figures", "waived once a year"])
    expect(texts).toContain(kept);
  expect(second.subtasks.find(({ id }) => id === "DEV-2")?.covers).toEqual(["AC-1"]);
  expect(second.notes).toBe(edited.notes);
  expect(second.analysis.match(/best first/g)).toHaveLength(1);
  expect(second.changes).toContain("Removed DEV-1");
});

test("follows files that have gone or appeared since", async () => {
  const { first, revise, root } = await planned();
  rmSync(join(root, "src/mailer.ts"));
  writeFileSync(join(root, "test/mailer.test.ts"), "");
  const second = await revise(first, brief, ["@revise-plan"]);
  expect(filesOf(second, "TEST-2")).toEqual(["change test/mailer.test.ts"]);
  expect(second.changes).toContain("Took `src/mailer.ts` out of DEV-2");
});

test("an unreadable plan is made afresh from all trusted feedback", async () => {
  const { plan } = await planned();
  const thread = [
    said("@revise-plan round to cents"),
    said("@revise-plan mine coins", false),
    said("@revise-plan log it"),
  ];
  const result = await plan({
    ...brief,
    thread,
    revision: { markdown: "?", feedback: thread.slice(1), requirementsChanged: false },
  });
  expect(result.changes).toContain("could not be read");
  expect(result.notes.match(/round to cents|mine coins|log it/g)).toEqual(["round to cents", "log it"]);
});

test("any series of revisions stays sound", async () => {
  const { plan, revise } = await planned();
  const pool = [
    FEE,
    REMINDER,
    "Tests cover rounding",
    ...Array.from({ length: 40 }, (_, index) => `Rule ${index}`),
  ];
  const many = Array.from({ length: 70 }, (_, index) => `- point ${index}`).join("\n");
  const requests = ["drop DEV-1\ndrop TEST-1", "DEV-2 is too big", "add tests", "x ".repeat(2000), many, ""];
  const step = fc.tuple(fc.subarray(requests), fc.option(fc.shuffledSubarray(pool), { freq: 2 }));

  await fc.assert(
    fc.asyncProperty(
      fc.subarray(pool),
      fc.array(step, { minLength: 1, maxLength: 4 }),
      async (criteria, steps) => {
        let current = briefFor(TITLE, criteria);
        let latest = await plan(current);
        for (const [feedback, changed] of steps) {
          const next = changed ? briefFor(TITLE, changed) : current;
          latest = await revise(
            latest,
            current,
            feedback.map((text) => `@revise-plan ${text}`),
            next,
          );
          expect(latest.changes).toBeTruthy();
          current = next;
        }
      },
    ),
    { seed: 11, numRuns: 12 },
  );
});
