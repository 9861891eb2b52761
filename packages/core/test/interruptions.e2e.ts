// A process that dies at any write must leave the board that a clean run leaves.
import { InputError } from "@joan-agents/core";
import { withFaults } from "@joan-agents/core/testing";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import {
  ACTIONS,
  BOARDS,
  CAPS,
  interruptedPass,
  runs,
  SOAK_TIMEOUT,
  schedule,
  settle,
} from "./support/schedules.js";
import { PLANNED, type Team, team } from "./support/team.js";
import { withoutFooter } from "./support/tracker.js";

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
});
