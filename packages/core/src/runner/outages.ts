// Decides whether a job may call a service, from the breakers and the failure records.
import type { AgentRole } from "../contracts/agent.js";
import type { Outage } from "./failures.js";
import type { Runner } from "./runner.js";

/** A job waits out a rate limit up to this long. After a longer one it gives up its place, and the wait is announced. */
const MAX_WAIT_IN_JOB_MS = 20_000;

/** The board is taken to refuse all writes when it has refused this many decisions, and taken no write since. */
const REFUSED_DECISIONS_TO_STOP_PAYING = 3;
/** The refused tasks could be exceptions, such as locked ones, so others are judged again after this long. */
const PAY_AGAIN_AFTER_MS = 86_400_000;

/** The longest wait that a model has asked for. It holds both agents, who usually share a key and always a budget. */
export function modelWait({ breakers: { ba, architect } }: Runner): { waitMs: number; outage?: Outage } {
  const { requestedWaitMs: waitMs, outage } = ba.requestedWaitMs > architect.requestedWaitMs ? ba : architect;
  return waitMs > 0 ? { waitMs, outage } : { waitMs };
}

/** The outage that keeps jobs from calling an agent's model now, if there is one. */
export function blockingModel(runner: Runner, role: AgentRole): Outage | undefined {
  const { waitMs, outage } = modelWait(runner);
  return runner.breakers[role].openBecause ?? (waitMs > MAX_WAIT_IN_JOB_MS ? outage : undefined);
}

/** The outage that keeps jobs from calling the board now, if there is one. */
export function blockingBoard({ breakers: { board } }: Runner): Outage | undefined {
  return board.openBecause ?? (board.requestedWaitMs > 0 ? board.outage : undefined);
}

/** The outage that makes a new judgement a waste of money, because the board would not take its result. */
export function refusingWrites({ failures, clock }: Runner): Outage | undefined {
  const refused = failures.unexplainedAt("board").filter(({ unposted }) => unposted);
  const lastPaidAt = Math.max(...refused.map(({ unposted }) => unposted?.paidAt ?? 0));
  if (refused.length < REFUSED_DECISIONS_TO_STOP_PAYING || clock.now() - lastPaidAt >= PAY_AGAIN_AFTER_MS)
    return undefined;
  return {
    service: "board",
    message: `The board refuses the agents' writes, so no more tasks are judged until it takes one. ${refused.at(-1)?.message}`,
    remedy:
      "Make the board writable for the agents' account. The results that were paid for are then posted.",
  };
}
