import { type Clock, systemClock } from "../clock.js";
import type { Budget, Ledger, ModelCall, Spend } from "../contracts/ledger.js";
import type { Meter, Model, Price, Usage } from "../contracts/model.js";
import { DEFAULT_BUDGET, withDefaults } from "../defaults.js";
import { ModelError, TaskError } from "../errors.js";
import { memoryLedger, NO_SPEND, plusCall } from "./spend.js";

const DAY_MS = 86_400_000;

/** The options of `createMeter`. */
export interface MeterOptions {
  /** The name under which the calls count towards a task's budget. */
  account: string;
  budget?: Partial<Budget>;
  ledger?: Ledger;
  clock?: Clock;
  /** Awaited before each call. It may delay the call, or throw to prevent it. */
  beforeCall?(): Promise<void>;
  onCall?(call: ModelCall): void;
  onRateLimit?(error: ModelError): void;
}

/** A meter, and what it has counted. */
export interface JobMeter extends Meter {
  spend(): Spend;
  /** Gives back the share of the day's budget that is held for a call which was never recorded. */
  release(): void;
}

/** A call that is under way. Its cost is not in the ledger yet, but no other call may spend that money. */
interface Reservation {
  isPriced: boolean;
  amount: number;
  settled: Promise<void>;
}

const reservationsByLedger = new WeakMap<Ledger, Set<Reservation>>();

/** What a model with no price last reported as a call's cost. It serves as the estimate for its next call. */
const reportedCosts = new WeakMap<Pick<Model, "id">, number>();

function costOf(usage: Usage, price: Price): number {
  const { inputTokens, outputTokens, cacheReadTokens = 0, cacheWriteTokens = 0 } = usage;
  const millionths =
    (inputTokens - cacheReadTokens - cacheWriteTokens) * price.input +
    cacheReadTokens * (price.cacheRead ?? price.input) +
    cacheWriteTokens * (price.cacheWrite ?? price.input) +
    outputTokens * price.output;
  return millionths / 1e6;
}

/** The budget in one of its two units: dollars, or tokens for calls whose cost is unknown. */
function scaleFor(isPriced: boolean, budget: Budget) {
  const [taskKey, dayKey] = isPriced
    ? (["perTaskUsd", "perDayUsd"] as const)
    : (["perTaskTokens", "perDayTokens"] as const);
  const show = (amount: number): string =>
    isPriced ? `$${Number(amount.toPrecision(3))}` : `${amount.toLocaleString("en-US")} tokens`;
  const describe = (key: keyof Budget, spent: number): string =>
    `budget of ${show(budget[key])} (budget.${key}) does not cover another model call: ${show(spent)} spent`;
  return {
    taskKey,
    dayKey,
    describe,
    ofSpend: (spend: Spend): number => (isPriced ? spend.costUsd : spend.unpricedTokens),
  };
}

/** Creates a meter, which holds model calls to the budgets. The runner creates one for each judgement by itself. */
export function createMeter(options: MeterOptions): JobMeter {
  const { account, ledger = memoryLedger(), clock = systemClock } = options;
  const budget = withDefaults(DEFAULT_BUDGET, options.budget);
  const reservations = reservationsByLedger.get(ledger) ?? new Set();
  reservationsByLedger.set(ledger, reservations);
  let spend = NO_SPEND;
  let release = (): void => {};

  function reserve(isPriced: boolean, amount: number): void {
    release();
    let settle = (): void => {};
    const reservation = { isPriced, amount, settled: new Promise<void>((resolve) => (settle = resolve)) };
    reservations.add(reservation);
    release = () => {
      reservations.delete(reservation);
      settle();
    };
  }

  /** Reserves `amount` once both budgets cover it. It waits while calls that are under way may still leave room. */
  async function admit(isPriced: boolean, amount: number): Promise<void> {
    const scale = scaleFor(isPriced, budget);
    const onTask = scale.ofSpend(await ledger.spentBy(account));
    if (onTask + amount > budget[scale.taskKey]) {
      throw new TaskError(`The task's ${scale.describe(scale.taskKey, onTask)}.`);
    }
    for (;;) {
      const now = clock.now();
      const today = scale.ofSpend(await ledger.spentOn(new Date(now).toISOString().slice(0, 10)));
      if (today + amount > budget[scale.dayKey]) {
        const message = `The day's ${scale.describe(scale.dayKey, today)}. It resets at midnight UTC.`;
        throw new ModelError("rate-limited", message, { retryAfterMs: DAY_MS - (now % DAY_MS) });
      }
      const underWay = [...reservations].filter((other) => other.isPriced === isPriced);
      const held = underWay.reduce((sum, reservation) => sum + reservation.amount, 0);
      if (today + held + amount <= budget[scale.dayKey]) return reserve(isPriced, amount);
      await Promise.race(underWay.map(({ settled }) => settled));
    }
  }

  return {
    spend: () => spend,
    release: () => release(),
    noteRateLimit: options.onRateLimit,

    async authorize(model, estimate) {
      release();
      await options.beforeCall?.();
      await ledger.checkWritable?.();
      const dollars = model.price ? costOf(estimate, model.price) : reportedCosts.get(model);
      if (dollars !== undefined) return admit(true, dollars);
      // This may be the first call, in this process, of a model that reports its cost and has used up the dollars.
      await admit(true, 0);
      return admit(false, estimate.inputTokens + estimate.outputTokens);
    },

    async record(model, usage, { failed = false } = {}) {
      const { id, price } = model;
      if (usage.costUsd) reportedCosts.set(model, usage.costUsd);
      const at = new Date(clock.now()).toISOString();
      const call: ModelCall = {
        at,
        model: id,
        account,
        ...usage,
        costUsd: usage.costUsd ?? (price ? costOf(usage, price) : null),
        failed,
      };
      spend = plusCall(spend, call);
      try {
        await ledger.record(call);
      } finally {
        release();
      }
      options.onCall?.(call);
    },
  };
}
