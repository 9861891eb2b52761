import { type Board, InputError } from "@joan-agents/core";
import { withFaults } from "@joan-agents/core/testing";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import {
  ACTIONS,
  type Action,
  firstAnswer,
  interruptedPass,
  isGuestTrusted,
  runs,
  schedule,
  settle,
} from "./support/schedules.js";
import { FREE, PLANNED, type Team, team } from "./support/team.js";
import { type Habits, withoutFooter } from "./support/tracker.js";

const BOARDS: [string, Habits][] = [
  ["Joan", { joan: true }],
  ["Linear", { linear: true }],
  ["GitHub", { github: true, documents: "none" }],
  ["one without documents", { documents: "none" }],
];
const CAPS = { maxClarificationRounds: 2, maxPlanRevisions: 2 };
const SOAK_TIMEOUT = 3_600_000;

/** The board as a person sees it. */
function visible(t: Team) {
  const { task, document } = t.card("1");
  return {
    place: t.place("1"),
    description: task.description,
    plan: withoutFooter(document?.content),
    thread: t.bodies("1").map(withoutFooter),
  };
}

const isPauseNotice = (body: string) => body.includes("· pause ·");

describe.each(BOARDS)("on a board like %s", (_name, habits) => {
  it("a stop at each single write in turn leaves the board of a clean run", async () => {
    async function story(stopAt: number, when: "before" | "after") {
      const t = team(habits);
      t.add({ description: "TBD" });
      let writes = 0;
      let isDead = false;
      const board = withFaults(t.board, () => {
        if (isDead) throw new InputError("The process died.");
        isDead = writes++ === stopAt;
        return isDead ? when : undefined;
      });
      for (const action of [undefined, "answer", "revise", "reject", "hedge", "approve"] as const) {
        if (action) ACTIONS[action](t, action);
        await t.run({ board }).catch(() => undefined);
        isDead = false;
        await t.run({ board });
      }
      return { writes, board: visible(t) };
    }

    const clean = await story(-1, "before");
    expect(clean.board.place).toEqual(PLANNED);
    for (let write = 0; write < clean.writes; write++) {
      for (const when of ["before", "after"] as const) {
        expect((await story(write, when)).board, `${when} write ${write}`).toEqual(clean.board);
      }
    }
  });

  it(
    "any interruptions, once made good, leave the board of a clean run",
    async () => {
      const property = fc.asyncProperty(schedule, async ({ start, rounds }) => {
        const [clean, faulty] = [team(habits, CAPS), team(habits, CAPS)];
        for (const t of [clean, faulty]) t.add(start);
        for (const [round, { actions, faults }] of rounds.entries()) {
          for (const t of [clean, faulty])
            for (const [n, name] of actions.entries()) ACTIONS[name](t, `w${round}x${n}`);
          for (const fault of faults) await interruptedPass(faulty, fault);
          await settle(clean);
          await settle(faulty);
          // The one exception: a stop in the middle of a pause can lose its notice. The histories part there.
          const [expected, actual] = [visible(clean), visible(faulty)];
          const lostNotice =
            isPauseNotice(expected.thread.at(-1) ?? "") && actual.thread.length < expected.thread.length;
          expect(actual).toEqual(
            lostNotice ? { ...expected, thread: expected.thread.slice(0, -1) } : expected,
          );
          if (lostNotice) return;
        }
      });
      await fc.assert(property, { seed: 20260101, numRuns: runs(40, 2000) });
    },
    SOAK_TIMEOUT,
  );

  it(
    "people who act at any moment meet no duplicate, stranded task, lost text or unapproved hand-over",
    async () => {
      let handOvers = 0;
      const property = fc.asyncProperty(schedule, async ({ start, rounds }) => {
        const t = team(habits, CAPS);
        t.add(start);
        const witness = witnessOf(t);
        let whileThinking: (() => void) | undefined;
        const think = <T>(result: T): T => {
          whileThinking?.();
          whileThinking = undefined;
          return result;
        };
        const { analyse, plan } = t.minds;
        t.minds.analyse = (...args) => think(analyse(...args));
        t.minds.plan = (...args) => think(plan(...args));

        for (const [round, { actions, faults, whileThinking: late }] of rounds.entries()) {
          for (const [n, name] of actions.entries()) witness.act(name, `w${round}x${n}`);
          whileThinking = late && (() => witness.act(late, `w${round}late`));
          for (const fault of faults) await interruptedPass(t, fault);
          if (faults.length === 0) await t.run();
        }
        whileThinking = undefined;
        witness.act("resume", "");
        expect(await settle(t)).toMatchObject(FREE);

        const ids = t
          .bodies("1")
          .flatMap((body) => /joan-agents · v\d · \w+ · i(?:d )?(\w+)/.exec(body)?.[1] ?? []);
        expect(new Set(ids).size).toBe(ids.length);
        const texts = t.bodies("1").map((body) => body.replace(/ · i(?:d )?\w+/, ""));
        const repeats = texts.filter(
          (text, index) => text.includes("joan-agents ·") && text === texts[index - 1],
        );
        expect(repeats).toEqual([]);

        expect(witness.faults).toEqual([]);
        for (const word of witness.described) expect(t.card("1").task.description).toContain(word);
        expect(t.card("1").task.tags).toEqual(expect.arrayContaining(witness.labels));
        const { state } = (await t.client.show("1")) ?? {};
        const restful = ["needs-answer", "needs-review", "invalid", "paused", "handed-over"];
        expect(witness.changedOncePlanned() ? [...restful, "stranded"] : restful).toContain(state);
        if (state === "handed-over") handOvers++;
      });
      await fc.assert(property, { seed: 20260102, numRuns: runs(100, 10_000) });
      expect(handOvers).toBeGreaterThan(10);
    },
    SOAK_TIMEOUT,
  );
});

/** Watches what people do and what the agents write, and judges approvals without reading a footer. */
function witnessOf(t: Team) {
  const has = (tag: string) => t.card("1").task.tags.includes(tag);
  const faults: string[] = [];
  const described: string[] = [];
  const labels: string[] = [];
  let approval: "none" | "comment" = "none";
  /** An approval by the guest that the agents have not refused. It counts if the guest has access by then. */
  let guestApproved = false;
  let changes = 0;
  const answer = () => t.bodies("1")[firstAnswer(t)];
  /** What the newest plan was made from, and what the one being written is. */
  let planned = { changes, answer: answer() };
  let planning = planned;
  let changedSinceApproval = false;

  const { addComment, addTag, editTask } = t.board;
  function requireApproval(write: string) {
    if (has("Planned")) return;
    const byGuest = guestApproved && isGuestTrusted(t);
    if (approval === "none" && !byGuest && !has("Plan-Approved")) faults.push(`${write} without an approval`);
    if (changes !== planned.changes) faults.push(`${write} after the requirements changed`);
    if (planned.answer && planned.answer !== answer()) faults.push(`${write} after an answer was corrected`);
    if (has("Agents-Paused")) faults.push(`${write} on a paused task`);
  }
  const { plan } = t.minds;
  t.minds.plan = (...args) => {
    planning = { changes, answer: answer() };
    return plan(...args);
  };
  const put = t.board.documents?.put;
  if (t.board.documents && put) {
    t.board.documents.put = (...args) => {
      [approval, planned] = ["none", planning];
      return put(...args);
    };
  }
  Object.assign(t.board, {
    addComment(id, draft) {
      if (draft.body.startsWith("Plan ready")) approval = "none";
      if (/^Plan ready|· notice ·/.test(draft.body)) guestApproved = false;
      if (draft.body.startsWith("Plan ready") && !put) planned = planning;
      return addComment(id, draft);
    },
    addTag(id, tag) {
      if (tag.name === "Planned") requireApproval("Planned");
      return addTag(id, tag);
    },
    editTask(id, text) {
      requireApproval("the description");
      return editTask(id, text);
    },
  } satisfies Partial<Board>);

  return {
    faults,
    described,
    labels,
    /** The doctor lists a task that people changed between its Planned tag and its closing comment. */
    changedOncePlanned: () => has("Planned") && changedSinceApproval,
    act(name: Action, word: string) {
      const hadDocument = Boolean(t.card("1").document);
      ACTIONS[name](t, word);
      if (name === "describe") described.push(word);
      if (name === "label") labels.push(word);
      if (name === "describe" || name === "rename") changes++;
      if (name === "approve" || name === "approveByMail") approval = "comment";
      if (name === "guestApprove") guestApproved = true;
      const voids = [
        "revise",
        "hedge",
        "nearMiss",
        "mixed",
        "answer",
        "remark",
        "refuseByMail",
        "away",
        "hide",
      ];
      if (voids.includes(name) || (name === "editPlan" && hadDocument))
        [approval, guestApproved] = ["none", false];
      // Joan moves the card on the tag alone, even while a revision is due or half posted.
      if (
        ["describe", "rename", "correct", "editPlan", "approveByTag", "changeAccess"].includes(name) &&
        has("Planned")
      )
        changedSinceApproval = true;
    },
  };
}
