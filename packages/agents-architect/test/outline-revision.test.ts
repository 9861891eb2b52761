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

test("a request for more work becomes a sub-task, and stays through later revisions", async () => {
  const { first, revise } = await planned();
  const second = await revise(first, brief, [
    "Thanks!",
    "> DEV-1: quoted\n\n@revise-plan please:\n- add a lock to login.ts\n- add a test for leap years\n- DEV-2 must not mail twice",
  ]);
  expect(second.changes).toBe(
    "Added DEV-3 for “add a lock to login.ts”. Added TEST-3 for “add a test for leap years”. Added the feedback to DEV-2: “DEV-2 must not mail twice”.",
  );
  expect(filesOf(second, "DEV-3")).toEqual(["change src/login.ts"]);
  expect(textsOf(second)[1]).toContain("must not mail twice");

  const third = await revise(second, brief, ["@revise-plan handle cents. Also add a test for it."]);
  expect(textsOf(third)).toEqual(expect.arrayContaining(textsOf(second)));
  expect(third.changes).toBe("Added DEV-4 for “handle cents.” Added TEST-4 for “Also add a test for it.”");
});

test.each([
  "Duplicate, close it",
  "Why two sub-tasks?",
  "Add more detail",
  "Tests are not needed",
  "Zu groß",
])("%j is kept as a reviewer's note, and the revision says so", async (feedback) => {
  const { first, revise } = await planned();
  const second = await revise(first, brief, [`@revise-plan ${feedback}`]);
  expect(second.subtasks).toEqual(first.subtasks);
  expect(second.changes).toMatch(/cannot act on this.*reviewer's note/);
  expect((await revise(second, brief, ["@revise-plan"])).notes).toContain(`Reviewer's note: “${feedback}”`);
});

test.each([
  ["Wrong file, it is in `src/login.ts`.", ["src/login.ts", "src/mailer.ts"], "test/login.test.ts"],
  ["src/login.ts", ["src/login.ts", "src/mailer.ts"], "test/login.test.ts"],
  ["Change login.ts, not src/mailer.ts", ["src/invoice.ts", "src/login.ts"], "test/invoice.test.ts"],
  ["DEV-2 belongs in src/fees.ts", ["src/invoice.ts", "src/fees.ts"], "test/invoice.test.ts"],
  [
    "This touches src/login.ts too",
    ["src/invoice.ts", "src/login.ts", "src/mailer.ts"],
    "test/invoice.test.ts",
  ],
  ["Don't touch src/mailer.ts", ["src/invoice.ts"], "test/invoice.test.ts"],
  ["The tests belong in test/fees.test.ts", ["src/invoice.ts", "src/mailer.ts"], "test/fees.test.ts"],
])("a path corrects the files: %s", async (feedback, sources, firstTest) => {
  const { first, revise } = await planned();
  const second = await revise(first, brief, [`@revise-plan ${feedback}`]);
  const paths = (phase: string) => filesOf(second, phase).map((file) => file.split(" ")[1]);
  expect([paths("DEV"), paths("TEST-1"), second.subtasks.length]).toEqual([sources, [firstTest], 4]);
  expect(second.changes).toMatch(/^Corrected the files/);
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

test.each([
  ["DEV-2 cannot work, drop it", "DEV-2"],
  ["DEV-2 is out of scope. Please remove it.", "DEV-2"],
  ["DEV-2: skip it", "DEV-2"],
  ["We have no mailer, so drop DEV-2", "DEV-2"],
  ["Drop DEV-2, DEV-1 covers it", "DEV-2"],
  ["TEST-1 and TEST-2 can go", "TEST-1 TEST-2"],
  ["DEV-1 is fine, TEST-2 is not, drop it", "TEST-2"],
  ["DEV-2 adds a cache, remove it", ""],
  ["DEV-2 is slow, but don't drop it", ""],
  ["If it is hard, drop DEV-2", ""],
  ["Remove DEV-2's logging", ""],
])("%j removes %j", async (feedback, removed) => {
  const { first, revise } = await planned();
  const { subtasks, changes } = await revise(first, brief, [`@revise-plan ${feedback}`]);
  const gone = first.subtasks.filter(({ id }) => !subtasks.some((each) => each.id === id));
  expect(gone.map(({ id }) => id).join(" ")).toBe(removed);
  expect(changes?.includes("still asks for AC-2")).toBe(removed === "DEV-2");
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
  expect(result.changes).toMatch(/could not be read.*round to cents.*log it/);
  expect(textsOf(result).join()).not.toContain("coins");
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
  const requests = ["drop DEV-1 and TEST-1", "DEV-2 is too big", "add tests", "x ".repeat(2000), many, ""];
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
