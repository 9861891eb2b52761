import { type Clock, systemClock } from "../clock.js";
import type { Budget, Ledger, ModelCall, Spend } from "../contracts/ledger.js";
import type { Meter, Price, Usage } from "../contracts/model.js";
import { DEFAULT_BUDGET, withDefaults } from "../defaults.js";
import { ModelError, TaskError } from "../errors.js";
import { memoryLedger, NO_SPEND, plusCall } from "./spend.js";

const DAY_MS = 86_400_000;

/** The options of `createMeter`. */
export interface MeterOptions {
  /** What the calls are counted under, for the task's budget. */
  account: string;
  budget?: Partial<Budget>;
  ledger?: Ledger;
  clock?: Clock;
  onCall?(call: ModelCall): void;
}

/** A meter, and what it has counted. */
export interface JobMeter extends Meter {
  spend(): Spend;
  /** Gives back the share of the day's budget that is held for a call which was never recorded. */
  release(): void;
}

/** A call that is under way. Its cost is not in the ledger yet, but is no longer free to spend. */
interface Reservation {
  isPriced: boolean;
  amount: number;
  settled: Promise<void>;
}

const reservationsByLedger = new WeakMap<Ledger, Set<Reservation>>();

function costOf(usage: Usage, price: Price): number {
  const { inputTokens, outputTokens, cacheReadTokens = 0, cacheWriteTokens = 0 } = usage;
  const millionths =
    (inputTokens - cacheReadTokens - cacheWriteTokens) * price.input +
    cacheReadTokens * (price.cacheRead ?? price.input) +
    cacheWriteTokens * (price.cacheWrite ?? price.input) +
    outputTokens * price.output;
  return millionths / 1e6;
}

/** The budget in the unit that a model is counted in: dollars, or tokens when it has no price. */
function scaleFor(price: Price | undefined, budget: Budget) {
  const [taskKey, dayKey] = price
    ? (["perTaskUsd", "perDayUsd"] as const)
    : (["perTaskTokens", "perDayTokens"] as const);
  const show = (amount: number): string =>
    price ? `$${Number(amount.toPrecision(3))}` : `${amount.toLocaleString("en-US")} tokens`;
  const describe = (key: keyof Budget, spent: number): string =>
    `budget of ${show(budget[key])} (budget.${key}) does not cover another model call: ${show(spent)} spent`;
  return {
    taskKey,
    dayKey,
    describe,
    ofSpend: (spend: Spend): number => (price ? spend.costUsd : spend.unpricedTokens),
    ofUsage: (usage: Usage): number =>
      price ? costOf(usage, price) : usage.inputTokens + usage.outputTokens,
  };
}

/** A meter for model calls made outside the runner, which makes its own for each task. */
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

  return {
    spend: () => spend,
    release: () => release(),

    async authorize({ price }, estimate) {
      release();
      await ledger.checkWritable?.();
      const scale = scaleFor(price, budget);
      const amount = scale.ofUsage(estimate);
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
        const underWay = [...reservations].filter(({ isPriced }) => isPriced === Boolean(price));
        const held = underWay.reduce((sum, reservation) => sum + reservation.amount, 0);
        if (today + held + amount <= budget[scale.dayKey]) return reserve(Boolean(price), amount);
        await Promise.race(underWay.map(({ settled }) => settled));
      }
    },

    async record({ id, price }, usage, { failed = false } = {}) {
      const at = new Date(clock.now()).toISOString();
      const call: ModelCall = {
        at,
        model: id,
        account,
        ...usage,
        costUsd: price ? costOf(usage, price) : null,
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
