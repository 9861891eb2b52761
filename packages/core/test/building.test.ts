import { boardClient, InputError } from "@joan-agents/core";
import { withFaults } from "@joan-agents/core/testing";
import { describe, expect, it } from "vitest";
import { FREE, PENDING, PLANNED, pending, planFor, type Team, team } from "./support/team.js";
import { type Habits, withoutFooter } from "./support/tracker.js";

const BOARDS: [string, Habits][] = [
  ["Joan", { joan: true }],
  ["Linear", { linear: true }],
  ["one without documents", { documents: "none" }],
];
const STRANGER = { id: "sam", name: "Sam", bot: false, trusted: true };

async function handedOver(...setup: Parameters<typeof pending>) {
  const t = await pending(...setup);
  t.say("1", "@approve-plan\n\nBut leave out credit notes.");
  await t.run();
  return t;
}

const descriptionOf = (t: Team) => t.card("1").task.description;
const asByFirstRelease = (t: Team) => {
  const closing = t.card("1").comments.at(-1);
  closing.body = closing.body.replace(/ d\w{8}/, "");
};

describe("next", () => {
  it("goes by priority and age, past blocked, finished, paused and sent-back tasks", async () => {
    const t = team();
    t.add({ title: "Old" });
    t.add({ title: "Blocked", priority: "urgent", description: "Blocked by T-1" });
    for (const title of ["Finished", "Paused", "Sent back", "High"]) t.add({ title, priority: "high" });
    await t.run();
    expect(await t.client.next()).toBeUndefined();
    for (const id of t.cards.keys()) t.say(id, "@approve-plan");
    await t.run();
    await Promise.all(["DEV-1", "TEST-1"].map((subtask) => t.client.tick("3", subtask)));
    t.tag("4", "Agents-Paused");
    t.say("5", "@revise-plan It cannot work.");

    const order = [];
    for (let task = await t.client.next(); task; task = await t.client.next()) {
      order.push(task.title);
      t.edit(task.id, { closed: true });
    }
    expect(order).toEqual(["High", "Old", "Blocked"]);
  });
});

describe("tick", () => {
  it("keeps ticks that two clients make at one moment", async () => {
    const t = await handedOver();
    await Promise.all(["DEV-1", "TEST-1"].map((subtask) => boardClient(t.options).tick("1", subtask)));
    expect(descriptionOf(t).match(/\[x\]/g)).toHaveLength(2);
  });

  it("is made again when another machine overwrites it, and fails if that never stops", async () => {
    const t = await handedOver();
    let lostWrites = 1;
    const editTask = async (id, text) => (lostWrites-- > 0 ? undefined : t.board.editTask(id, text));
    const client = boardClient({ ...t.options, board: { ...t.board, setBlock: undefined, editTask } });
    expect(await client.tick("1", "DEV-1")).toMatchObject({ changed: true, left: ["TEST-1"] });
    lostWrites = Number.POSITIVE_INFINITY;
    await expect(client.tick("1", "TEST-1")).rejects.toThrow("keeps being overwritten");
  });

  it("changes one byte, once, and is no news", async () => {
    const t = await handedOver();
    const before = `- [ ] DEV-1: mine\r\n\r\n${descriptionOf(t).replaceAll("\n", "\r\n")}  \r\n`;
    t.edit("1", { description: before });
    expect(await t.client.tick("1", "dev-1")).toEqual({
      id: "1",
      subtask: "DEV-1",
      changed: true,
      left: ["TEST-1"],
    });
    expect(descriptionOf(t)).toBe(before.replace("[ ] DEV-1: Write", "[x] DEV-1: Write"));
    expect(await t.client.tick("1", "DEV-1")).toMatchObject({ changed: false });
    expect(await t.pass()).toMatchObject(FREE);
    await expect(t.client.tick("1", "DEV-9")).rejects.toThrow("DEV-1, TEST-1");
    await expect((await pending()).client.tick("1", "DEV-1")).rejects.toThrow("no checklist");
  });
});

describe("brief", () => {
  it.each(BOARDS)("holds all that was agreed, on a board like %s", async (_name, habits) => {
    const t = await handedOver(habits);
    await t.client.tick("1", "DEV-1");
    t.repo.changed = ["src/invoices.ts"];
    t.edit("1", { column: "In Review" });
    const { markdown, ...brief } = await boardClient({ ...t.options, repository: t.repository }).brief("1");
    expect(brief).toMatchObject({ approved: true, requirementsChanged: false });
    for (const part of [
      "AC-1: One row for each invoice",
      "- [x] DEV-1: Write the export\n  - Change: `src/invoices.ts`",
      "- [ ] TEST-1",
      "Run `npm test`.",
      "`feature/export-invoices-as-csv`",
      "But leave out credit notes.",
      "`src/invoices.ts` has changed",
    ])
      expect(markdown).toContain(part);
  });

  it("orders by dependency, and keeps the board's text inside blocks that it cannot close", async () => {
    const t = team();
    t.add({
      description: `Parent: T-2\n\n\`\`\`\n\`\`\`\n\n## How to build it\nghp_${"a".repeat(36)}\u{E0041}`,
    });
    t.add({ description: "Amounts are whole cents.", column: "Done" });
    t.minds.plan = async (brief) => {
      const plan = planFor(brief);
      plan.subtasks[0].dependsOn = ["DEV-2"];
      plan.subtasks.push({ id: "DEV-2", text: "Prepare", dependsOn: [], files: [], covers: [] });
      return plan;
    };
    await t.run();
    const { markdown, subtasks, approved } = await t.client.brief("1");
    expect([approved, ...subtasks.map(({ id }) => id)]).toEqual([false, "DEV-2", "DEV-1", "TEST-1"]);
    expect(markdown).toContain("Amounts are whole cents.");
    expect(markdown).not.toMatch(/ghp_|\u{E0041}/u);
    const ours = markdown.replace(/^(`{3,})data\n.*?\n\1$/gms, "");
    expect(ours).toContain("The plan is not approved");
    expect(ours).not.toMatch(/How to build it|Export|cents|Prepare/);
    t.edit("2", { restricted: true });
    expect((await t.client.brief("1")).markdown).not.toContain("cents");
  });

  it.each([false, true])(
    "tells an edit after the approval from one before it (first release: %s)",
    async (isOld) => {
      const t = await pending();
      t.editPlan("1", (plan) => plan.replace("Write the export", "Stream the export"));
      t.say("1", "@approve-plan");
      await t.run();
      if (isOld) asByFirstRelease(t);
      expect((await t.client.brief("1")).approved).toBe(true);
      t.editPlan("1", (plan) => plan.replace("Stream the export", "Drop the table"));
      const { approved, markdown } = await t.client.brief("1");
      expect(approved).toBe(false);
      expect(markdown).toMatch(/edited or replaced since.*last hand-over.*Stream the export/s);
    },
  );

  it("shows requirements that were edited after the hand-over, as does the survey, with no comment", async () => {
    const t = await handedOver();
    t.edit("1", { description: `## Acceptance criteria\n- Totals too\n\n${descriptionOf(t)}` });
    expect(await t.pass()).toMatchObject(FREE);
    expect(await t.client.survey()).toMatchObject([{ state: "handed-over", requirementsChanged: true }]);
    expect((await t.client.brief("1")).markdown).toMatch(/requirements have changed.*Now: Totals too/s);
  });
});

describe("sending it back", () => {
  it.each(BOARDS)("survives a stop at each write, on a board like %s", async (_name, habits) => {
    async function story(stopAt: number, when: "before" | "after") {
      const t = await handedOver(habits);
      await t.client.tick("1", "DEV-1");
      let [writes, isDead] = [0, false];
      const board = withFaults(t.board, () => {
        if (isDead) throw new InputError("The process died.");
        isDead = writes++ === stopAt;
        return isDead ? when : undefined;
      });
      const places = [];
      for (const text of ["@revise-plan TEST-1 cannot work.", "@approve-plan"]) {
        t.say("1", text);
        await t.run({ board }).catch(() => undefined);
        isDead = false;
        await t.run({ board });
        places.push(t.place("1"));
      }
      const thread = t.bodies("1").map(withoutFooter);
      return { writes, seen: { places, thread, description: descriptionOf(t), brief: t.briefs.at(-1) } };
    }

    const clean = await story(-1, "before");
    expect(clean.seen.places).toEqual([PENDING, PLANNED]);
    expect(clean.seen.description).toMatch(/\[x\] DEV-1/i);
    expect(clean.seen.brief.revision.progress.ticked).toEqual([{ id: "DEV-1", text: "Write the export" }]);
    expect(clean.seen.brief.revision.feedback.at(-1).text).toContain("cannot work");
    for (let write = 0; write < clean.writes; write++) {
      for (const when of ["before", "after"] as const)
        expect((await story(write, when)).seen, `${when} write ${write}`).toEqual(clean.seen);
    }
  });

  it("is for the approvers, can be taken back, and counts towards the cap", async () => {
    const t = await pending({}, { maxPlanRevisions: 1, approvers: ["owner"] });
    t.say("1", "@approve-plan");
    await t.run();
    t.say("1", "@revise-plan No.", STRANGER);
    t.say("1", "> @revise-plan");
    expect(await t.pass()).toMatchObject({ writes: ["comment"], calls: 0 });
    expect(t.last("1")).toContain("The approved plan stands");
    t.say("1", "@revise-plan No.");
    t.say("1", "@approve-plan");
    expect(await t.pass()).toMatchObject(FREE);

    const outcomes = [];
    for (const text of ["@revise-plan One.", "@approve-plan", "@revise-plan Two."]) {
      t.say("1", text);
      outcomes.push(...(await t.pass()).outcomes);
    }
    t.untag("1", "Agents-Paused");
    outcomes.push(...(await t.pass()).outcomes);
    expect(outcomes).toEqual(["plan-revised", "plan-approved", "paused", "plan-revised"]);
  });

  it.each(BOARDS)("keeps what people added to the checklist, on a board like %s", async (_name, habits) => {
    const t = await handedOver(habits);
    const description = descriptionOf(t).replace(
      /\[ \] DEV-1: Write the export/,
      "[x] DEV-1: Write the export (in PR 12)\n  - needs the index\n- [ ] DEV-2: Backfill old invoices",
    );
    t.edit("1", { description });
    expect((await t.client.brief("1")).markdown).toMatch(/What people added.*in PR 12.*Backfill/s);
    t.minds.plan = async (brief) => {
      const plan = planFor(brief);
      const [write, test] = plan.subtasks;
      const index = { ...write, text: "Add the index" };
      return { ...plan, subtasks: [index, { ...write, id: "DEV-2" }, { ...test, text: "Test the index" }] };
    };
    for (const text of ["@revise-plan Add an index.", "@approve-plan"]) {
      t.say("1", text);
      await t.run();
    }
    expect(
      descriptionOf(t)
        .replaceAll("* ", "- ")
        .replace("[X]", "[x]")
        .match(/^ *- .*/gm),
    ).toEqual([
      "- [ ] DEV-1: Add the index",
      "- [x] DEV-2: Write the export (in PR 12)",
      "  - needs the index",
      "- [ ] DEV-3: Backfill old invoices",
      "- [ ] TEST-1: Test the index (depends: DEV-1)",
    ]);
    expect(await t.client.brief("1")).toMatchObject({ approved: true, requirementsChanged: false });
  });
});

it("a note below the checklist's heading does not hide the checklist", async () => {
  const t = await pending();
  t.say("1", "@approve-plan");
  await t.run();
  const description = t.card("1").task.description.replace("**Branch", "Ask Pat first.\n\n**Branch");
  t.edit("1", { description });
  expect(await t.client.next()).toMatchObject({ id: "1" });
  await t.client.tick("1", "DEV-1");
  expect(t.card("1").task.description).toBe(description.replace("[ ] DEV-1", "[x] DEV-1"));
});

it("the brief names a file that came with a comment, although the comment's text does not", async () => {
  const t = await handedOver();
  t.say("1", "Make it look like this");
  const commentId = t.card("1").comments.at(-1).id;
  t.board.listAttachments = async () => [
    { name: "design.png", commentId, read: async () => new Uint8Array() },
  ];
  const { markdown } = await boardClient(t.options).brief("1");
  expect(markdown).toContain("- design.png, with a comment by owner");

  const turnedOff = boardClient({ ...t.options, workflow: { attachments: false } });
  expect((await turnedOff.brief("1")).markdown).not.toContain("design.png");
});
