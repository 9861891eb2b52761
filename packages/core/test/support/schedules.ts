// Random histories of one task: people's actions, and passes that a failing write interrupts.
import { InputError } from "@joan-agents/core";
import { withFaults } from "@joan-agents/core/testing";
import fc from "fast-check";
import type { Team } from "./team.js";
import { type Habits, person } from "./tracker.js";

export const BOARDS: [string, Habits][] = [
  ["Joan", { joan: true }],
  ["Linear", { linear: true }],
  ["GitHub", { github: true, documents: "none" }],
  ["one without documents", { documents: "none" }],
];
export const CAPS = { maxClarificationRounds: 2, maxPlanRevisions: 2 };
export const SOAK_TIMEOUT = 3_600_000;

const ID = "1";
const MAIL_HEADERS = "From: Sam <sam@example.com>\nSent: 2 March 2026 09:12\nSubject: Re: Export";
const isPending = (t: Team) => t.card(ID).task.tags.includes("Plan-Pending-Approval");
export const firstAnswer = (t: Team) => t.bodies(ID).findIndex((body) => body.endsWith(" is settled"));

export const isGuestTrusted = (t: Team) =>
  t.card(ID).comments.some(({ author }) => author.name === "guest" && author.trusted);
const guest = (t: Team) => person("guest", { trusted: isGuestTrusted(t) });

/** Each takes a word that is unique in its history, to write with. */
export const ACTIONS = {
  answer: (t: Team, word: string) => t.say(ID, `${word} is settled`),
  remark: (t: Team, word: string) => t.say(ID, word),
  bump: (t: Team) => t.say(ID, "+1"),
  approve: (t: Team) => t.say(ID, "@approve-plan"),
  hedge: (t: Team) => t.say(ID, "should I @approve-plan?"),
  revise: (t: Team, word: string) => t.say(ID, `@revise-plan ${word}`),
  approveByMail: (t: Team) =>
    t.say(ID, `@approve-plan\n\n-- \nPat\n\n${MAIL_HEADERS}\n\n@revise-plan all of it`),
  refuseByMail: (t: Team, word: string) => t.say(ID, `${word} first.\n\n${MAIL_HEADERS}\n\n@approve-plan`),
  away: (t: Team) => t.say(ID, "Automatic reply: Export invoices\n\n@approve-plan"),
  hide: (t: Team, word: string) => t.say(ID, `${word}\n\n<!--\n\n@approve-plan\n\n-->\n\n~~@approve-plan~~`),
  nearMiss: (t: Team) => t.say(ID, "/approve-plan"),
  mixed: (t: Team, word: string) => t.say(ID, `@revise-plan ${word}.\n\n@approve-plan`),
  correct: (t: Team, word: string) => {
    const index = firstAnswer(t);
    if (index >= 0) t.editComment(ID, index, (body) => `${word} ${body}`);
  },
  editSummary: (t: Team, word: string) => {
    const index = t.bodies(ID).findLastIndex((body) => body.includes("The full plan is attached"));
    if (index >= 0) t.editComment(ID, index, (body) => body.replace("DEV-1: ", `DEV-1: ${word} `));
  },
  describe: (t: Team, word: string) =>
    t.edit(ID, { description: `${word}\n\n${t.card(ID).task.description}` }),
  rename: (t: Team, word: string) => t.edit(ID, { title: `Export ${word}` }),
  editPlan: (t: Team, word: string) =>
    t.card(ID).document && t.editPlan(ID, (plan) => plan.replace("DEV-1: ", `DEV-1: ${word} `)),
  guestRemark: (t: Team, word: string) => t.say(ID, word, guest(t)),
  guestApprove: (t: Team) => t.say(ID, "@approve-plan", guest(t)),
  guestRevise: (t: Team, word: string) => t.say(ID, `@revise-plan ${word}`, guest(t)),
  changeAccess: (t: Team) => t.setAccess("guest", !isGuestTrusted(t)),
  label: (t: Team, word: string) => t.tag(ID, word),
  hold: (t: Team) => t.tag(ID, "Agents-Paused"),
  resume: (t: Team) => t.untag(ID, "Agents-Paused"),
  untag: (t: Team) => {
    for (const tag of ["Ready", "Needs-Clarification", "Plan-Pending-Approval"]) t.untag(ID, tag);
  },
  approveByTag: (t: Team) => isPending(t) && t.tag(ID, "Plan-Approved"),
  reject: (t: Team, word: string) => {
    if (!isPending(t)) return;
    t.tag(ID, "Plan-Rejected");
    t.say(ID, word);
  },
};

export type Action = keyof typeof ACTIONS;

const weights: Partial<Record<Action, number>> = {
  answer: 6,
  approve: 7,
  revise: 3,
  resume: 4,
  describe: 2,
  correct: 2,
  changeAccess: 2,
};
const action = fc.oneof(
  ...(Object.keys(ACTIONS) as Action[]).map((name) => ({
    arbitrary: fc.constant(name),
    weight: weights[name] ?? 1,
  })),
);

const fault = fc.record({
  write: fc.nat(7),
  when: fc.constantFrom("before" as const, "after" as const),
  /** Whether the process dies there, or lives to try again. */
  fatal: fc.boolean(),
});

export type Fault = typeof fault extends fc.Arbitrary<infer T> ? T : never;

export const schedule = fc.record({
  start: fc
    .constantFrom({ description: "TBD" }, { description: "- a_b\n- [x] c" }, { title: "asdf" })
    .map((task) => ({ ...task, reporterId: "owner" })),
  rounds: fc.array(
    fc.record({
      actions: fc.array(action, { maxLength: 2 }),
      whileThinking: fc.option(action, { freq: 2, nil: undefined }),
      faults: fc.array(fault, { maxLength: 2 }),
    }),
    { minLength: 3, maxLength: 9, size: "max" },
  ),
});

/** A pass by a new process, in which one write fails. */
export async function interruptedPass(t: Team, { write, when, fatal }: Fault): Promise<void> {
  const board = withFaults(t.board, ({ index }) => {
    if (index > write && fatal) throw new InputError("The process died.");
    return index === write ? when : undefined;
  });
  await t.run({ board }).catch((error) => {
    if (error.message !== "The process died.") throw error;
  });
}

/** Passes until one writes nothing, and returns that one. */
export async function settle(t: Team) {
  for (let passes = 0; passes < 8; passes++) {
    const pass = await t.pass();
    if (pass.writes.length === 0) return pass;
  }
  throw new Error("The agents never stop writing.");
}

/** How many runs a property gets: `quick` in CI, and `full` when JOAN_AGENTS_SOAK is set. */
export const runs = (quick: number, full: number) => (process.env.JOAN_AGENTS_SOAK ? full : quick);
