import type { Board } from "@joan-agents/core";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import {
  ACTIONS,
  type Action,
  BOARDS,
  CAPS,
  firstAnswer,
  interruptedPass,
  isGuestTrusted,
  runs,
  SOAK_TIMEOUT,
  schedule,
  settle,
} from "./support/schedules.js";
import { FREE, type Team, team } from "./support/team.js";
import { isEarlierPlan } from "./support/tracker.js";

describe.each(BOARDS)("on a board like %s", (_name, habits) => {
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
      if (!isEarlierPlan(args[1].name)) [approval, planned] = ["none", planning];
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
