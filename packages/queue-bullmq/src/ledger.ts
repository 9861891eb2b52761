import type { Ledger, ModelCall, Spend } from "@joan-agents/core";
import * as z from "zod";
import { type Connection, withTimeout } from "./connection.js";

// Sums expire, so that Redis does not grow for ever. By then a task has long been planned or dropped.
const KEPT_SECONDS = 90 * 24 * 60 * 60;

const ADD = `
  for _, key in ipairs(KEYS) do
    for field = 2, #ARGV, 2 do redis.call("HINCRBYFLOAT", key, ARGV[field], ARGV[field + 1]) end
    redis.call("EXPIRE", key, ARGV[1])
  end`;

const amount = z.coerce.number().default(0);
const spendSchema = z.object({
  calls: amount,
  inputTokens: amount,
  outputTokens: amount,
  costUsd: amount,
  unpricedTokens: amount,
});

function spendOf({ inputTokens, outputTokens, costUsd }: ModelCall): Spend {
  const unpricedTokens = costUsd === null ? inputTokens + outputTokens : 0;
  return { calls: 1, inputTokens, outputTokens, costUsd: costUsd ?? 0, unpricedTokens };
}

/** Counts spend in Redis. While Redis is down the spend cannot be read, so no model call is authorised. */
export function redisLedger({ client, ask }: Connection, prefix: string): Ledger {
  const dayKey = (day: string): string => `${prefix}:day:${day}`;
  const accountKey = (account: string): string => `${prefix}:account:${account}`;
  const read = (key: string): Promise<Spend> => ask(async () => spendSchema.parse(await client.hgetall(key)));

  return {
    async record(call) {
      const keys = [dayKey(call.at.slice(0, 10)), accountKey(call.account)];
      const added = client.eval(
        ADD,
        keys.length,
        ...keys,
        KEPT_SECONDS,
        ...Object.entries(spendOf(call)).flat(),
      );
      // The call is paid for, so its job goes on. The client sends the command when Redis is back.
      await withTimeout(added).catch(() => undefined);
    },
    spentOn: (day) => read(dayKey(day)),
    spentBy: (account) => read(accountKey(account)),
  };
}

/** Records calls in both ledgers. Each sum is at least this machine's own, so that a wiped Redis does not reset the budgets. */
export function withFloor(shared: Ledger, local: Ledger): Ledger {
  async function larger(read: (ledger: Ledger) => Promise<Spend>): Promise<Spend> {
    const [a, b] = await Promise.all([read(shared), read(local)]);
    const fields = Object.keys(spendSchema.shape) as (keyof Spend)[];
    return spendSchema.parse(
      Object.fromEntries(fields.map((field) => [field, Math.max(a[field], b[field])])),
    );
  }
  return {
    checkWritable: async () => local.checkWritable?.(),
    async record(call) {
      await Promise.all([local.record(call), shared.record(call)]);
    },
    spentOn: (day) => larger((ledger) => ledger.spentOn(day)),
    spentBy: (account) => larger((ledger) => ledger.spentBy(account)),
  };
}
