import { type Board, InputError, type Part, type WorkflowOptions } from "@joan-agents/core";
import { withFaults } from "@joan-agents/core/testing";
import { describe, expect, it } from "vitest";
import { FREE, READY, type Team, team } from "./support/team.js";
import { type Habits, person } from "./support/tracker.js";

const PARTS: Part[] = [
  { title: "Add the button", description: "On the list.\n\n- for admins", dependsOn: [2] },
  { title: "Write the rows", description: "Part 9: not a part\n\n```\nid,total_due\n```", dependsOn: [] },
  { title: "Mail the file", description: "Each month.", dependsOn: [1, 2] },
];

/** Task 1 has a proposed split. The tracker ignores idempotency keys for tasks. */
async function proposed(habits?: Habits, workflow?: WorkflowOptions, parts = PARTS) {
  const t = team(habits, workflow);
  t.add({ tags: workflow?.onlyTag ? [workflow.onlyTag] : [] });
  t.minds.analyse = async ({ task, thread }) =>
    task.id === "1" && !thread.at(-1)?.text.includes("as one")
      ? {
          verdict: "unclear",
          score: 0.2,
          questions: [],
          recommendation: { kind: "split", reason: "Three things.", tasks: [], parts },
        }
      : READY;
  await t.ba();
  return t;
}

/** The same board, with a search that finds closed tasks and with links. */
function capable(t: Team, links = new Set<string>()): Board {
  return {
    ...t.board,
    searchTasks: async ({ words }) =>
      [...t.cards.values()]
        .map(({ task }) => task)
        .filter(({ description }) => words.some((word) => description.includes(word))),
    linkTask: async (id, { kind, taskId }) => Boolean(links.add(`${id} ${kind} ${taskId}`)),
  };
}

describe("a split", () => {
  it("gives each part what the team wrote about it", async () => {
    const t = await proposed();
    t.say("1", "@approve-split\n\nBut leave out returned parcels");
    await t.ba();
    for (const id of ["2", "3", "4"])
      expect(t.card(id).task.description).toMatch(/owner wrote:.*> But leave out returned parcels\n\n/s);
  });

  it("keeps the stars and underscores of its titles", async () => {
    const titles = ["Export from pkg/__init__.py", "Allow 2*3*4 and src/**/*.ts"];
    const t = await proposed(
      {},
      {},
      titles.map((title) => ({ title, description: "As it says.", dependsOn: [] })),
    );
    t.say("1", "@approve-split");
    await t.ba();
    expect(["2", "3"].map((id) => t.card(id).task.title)).toEqual(titles);
  });

  it("does not take a stranger's copy of a part's mark for that part", async () => {
    const t = await proposed();
    const board: Board = { ...capable(t), isPublic: async () => true };
    t.say("1", "@approve-split");
    const stop = new AbortController();
    const createTask: Board["createTask"] = (draft) => t.board.createTask(draft).finally(() => stop.abort());
    await t.ba({ board: { ...board, createTask }, signal: stop.signal });
    const description = t.card("2").task.description.replace(/part 2$/, "part 1");
    t.add({ title: "Mine", description, reporterId: "stranger", column: "Done" });
    await t.ba({ board, taskId: "1" });
    expect((await t.client.show("1"))?.splitInto).toEqual(["T-4", "T-2", "T-5"]);
  });

  it.each<Habits>([{}, { linear: true }])(
    "creates its parts once approved, and the parent rests: %j",
    async (habits) => {
      const t = await proposed(habits, { onlyTag: "Agents" });
      const links = new Set<string>();
      expect((await t.client.show("1"))?.recommendation?.parts).toEqual(PARTS);
      t.say("1", "LGTM, @approve-split");
      expect((await t.ba({ dryRun: true })).writes).toEqual([]);
      const { reports, calls } = await t.ba({ board: capable(t, links) });

      expect([reports, calls]).toEqual([["Task 'Export invoices as CSV' was split into T-3, T-2, T-4"], 0]);
      expect(t.card("4").task).toMatchObject({ title: "Mail the file", tags: ["Agents"] });
      expect(t.card("4").task.description).toMatch(
        /^Part of T-1\n\nBlocked by T-3\n\nBlocked by T-2\n\nEach month\./,
      );
      expect([...links].sort().join()).toBe(
        "2 parent 1,3 blocker 2,3 parent 1,4 blocker 2,4 blocker 3,4 parent 1",
      );
      expect(await t.client.show("1")).toMatchObject({ state: "outside", splitInto: ["T-3", "T-2", "T-4"] });
      t.say("1", "@approve-split");
      t.say("1", "How is it going?");
      t.edit("1", { description: "Changed." });
      expect(await t.pass({ taskId: "1" })).toMatchObject(FREE);
    },
  );

  it.each([
    "don't @approve-split yet",
    "@approve-split?",
    "/approve-split",
    "@aprove-split",
    "@approve-plan",
  ])("answers %j once, and creates nothing", async (text) => {
    const t = await proposed();
    t.say("1", text);
    expect(await t.pass()).toMatchObject({ calls: 0, writes: ["comment"] });
    expect(t.last("1")).toContain("`@approve-split` on its own");
    expect(await t.pass()).toMatchObject(FREE);
  });

  it.each<[string, (t: Team) => unknown]>([
    ["in a quote", (t) => t.say("1", "> @approve-split\n\nWhat does this do?")],
    [
      "in quoted mail",
      (t) =>
        t.say("1", "Will look.\n\n-----Original Message-----\nFrom: Ann\nSent: Monday\n\n@approve-split"),
    ],
    ["by a bot", (t) => t.say("1", "@approve-split", person("ci", { bot: true }))],
    ["by a passer-by", (t) => t.say("1", "@approve-split", person("x", { trusted: false }))],
    ["taken back", (t) => [t.say("1", "@approve-split"), t.say("1", "No, keep it as one")]],
    [
      "of a task since changed",
      (t) => [t.say("1", "@approve-split"), t.edit("1", { description: "As PDF." })],
    ],
    ["of a task since restricted", (t) => [t.say("1", "@approve-split"), t.edit("1", { restricted: true })]],
  ])("takes no approval %s", async (_, act) => {
    const t = await proposed();
    act(t);
    await t.ba();
    expect(await t.ba()).toMatchObject(FREE);
    expect(t.cards.size).toBe(1);
  });

  it("needs an approver", async () => {
    const t = await proposed({}, { approvers: ["ann"] });
    t.say("1", "@approve-split");
    expect(await t.ba()).toMatchObject({ calls: 0, writes: ["comment"] });
    expect(t.last("1")).toContain("approvers");
    t.say("1", "@approve-split", person("ann"));
    await t.ba();
    expect(t.cards.size).toBe(4);
  });

  it("asks again when it is edited after the approval, and then follows the edit", async () => {
    const t = await proposed();
    const revision = (await t.client.show("1"))?.recommendation?.revision;
    expect(await t.client.approveSplit("1", { revision })).toBe(true);
    t.editComment("1", 0, (body) => body.replace(/\*\*Part 1:.*(?=\*\*Part 2)/s, ""));
    expect((await t.ba()).writes).toEqual(["comment"]);
    expect(await t.client.approveSplit("1", { revision })).toBe(false);
    t.say("1", "@approve-split");
    await t.ba();
    expect([...t.cards.values()].slice(1).map(({ task }) => task.title)).toEqual([
      "Write the rows",
      "Mail the file",
    ]);
  });

  it("goes back to the analyst after any other reply", async () => {
    const t = await proposed();
    t.say("1", "I would like different parts.");
    expect((await t.ba()).outcomes).toEqual(["needs-more-clarification"]);
    t.say("1", "@approve-split");
    expect((await t.ba()).reports).toEqual([expect.stringContaining("was split into")]);
  });

  it("shows the tasks that it would create in a dry run", async () => {
    const t = await proposed();
    t.say("1", "@approve-split");
    const { summary, writes } = await t.ba({ dryRun: true });
    expect(writes).toEqual([]);
    expect(summary.tasks[0]?.writes?.filter(({ type }) => type === "create-task")).toMatchObject([
      { title: "Write the rows", column: "To Do" },
      { title: "Add the button", description: expect.stringContaining("Blocked by (part 2)") },
      { title: "Mail the file" },
    ]);
  });

  it("hides its mark in each description where the tracker allows", async () => {
    const t = await proposed({ github: true });
    t.say("1", "@approve-split");
    await t.ba();
    expect(t.card("2").task.description).toMatch(/\n<!-- joan-agents · split \w+ · part 2 -->$/);
    expect((await t.client.show("2"))?.shownDescription).not.toContain("joan-agents");
  });

  it.each<[Partial<Part>, string]>([
    [{ dependsOn: [3] }, "cycle"],
    [{ dependsOn: [0] }, "count from 1"],
    [{ description: "word ".repeat(500) }, "Shorten the parts"],
  ])("is not proposed with an unsound part", async (change, fault) => {
    const t = await proposed({ commentLength: 2500 }, {}, PARTS.with(0, { ...PARTS[0], ...change } as Part));
    expect(t.last("1")).toContain(fault);
  });
});

describe.each(["before", "after"] as const)("a stop %s each write", (when) => {
  /** The write that was stopped, if the run had so many. An `InputError` ends the run, as a crash would. */
  async function stopAt(t: Team, board: Board, at: number, crashes: boolean) {
    let method: string | undefined;
    const faulty = withFaults(board, (write) => {
      if (write.index === at) method = write.method;
      return write.index === at ? when : undefined;
    });
    const clock = crashes ? { ...t.clock, sleep: () => Promise.reject(new InputError("Stopped.")) } : t.clock;
    await t
      .run({ board: faulty, clock, taskId: "1" })
      .catch((error) => expect(error).toBeInstanceOf(InputError));
    return method;
  }
  const withoutIds = (t: Team) => t.bodies("1").map((body) => body.replace(/\n\njoan-agents.*/, ""));

  it.each([
    { searches: true, crashes: true },
    { searches: false, crashes: true },
    { searches: false, crashes: false },
  ])(
    "leaves each part of a split once, though they were renamed and closed: %j",
    async ({ searches, crashes }) => {
      const approved = async () => {
        const t = await proposed();
        t.say("1", "@approve-split");
        const links = new Set<string>();
        return { t, links, board: searches ? capable(t, links) : t.board };
      };
      const clean = await approved();
      await clean.t.ba({ board: clean.board });
      for (let at = 0; ; at++) {
        const { t, links, board } = await approved();
        if (!(await stopAt(t, board, at, crashes))) return expect(at).toBeGreaterThan(6);
        for (const id of [...t.cards.keys()].slice(1)) {
          // With no search, nothing can tell of a closed part until the parent names it.
          t.edit(id, { title: "Renamed", closed: searches || t.bodies("1").join().includes(`T-${id}`) });
        }
        await t.ba({ board, taskId: "1" });
        expect([t.cards.size, t.place("1"), withoutIds(t), links]).toEqual([
          4,
          ["Analyse"],
          withoutIds(clean.t),
          clean.links,
        ]);
      }
    },
  );

  it.each([true, false])("leaves the Architect's questions once, after a crash: %j", async (crashes) => {
    for (let at = 0; ; at++) {
      const t = team();
      t.add();
      await t.ba();
      t.agents.architect.planOrAsk = async () => ({ questions: [{ text: "Which export?" }] });
      if (!(await stopAt(t, t.board, at, crashes))) return expect(at).toBe(4);
      await t.run();
      expect([t.place("1"), t.bodies("1").length]).toEqual([["Analyse", "Needs-Clarification"], 2]);
    }
  });
});
