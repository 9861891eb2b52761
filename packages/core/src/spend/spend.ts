import type { Ledger, ModelCall, Spend } from "../contracts/ledger.js";

export const NO_SPEND: Spend = Object.freeze({
  calls: 0,
  inputTokens: 0,
  outputTokens: 0,
  costUsd: 0,
  unpricedTokens: 0,
});

export function plusCall(
  spend: Spend,
  call: Pick<ModelCall, "inputTokens" | "outputTokens" | "costUsd">,
): Spend {
  return {
    calls: spend.calls + 1,
    inputTokens: spend.inputTokens + call.inputTokens,
    outputTokens: spend.outputTokens + call.outputTokens,
    costUsd: spend.costUsd + (call.costUsd ?? 0),
    unpricedTokens: spend.unpricedTokens + (call.costUsd === null ? call.inputTokens + call.outputTokens : 0),
  };
}

/** A ledger that forgets when the process ends. */
export function memoryLedger(): Ledger {
  const days = new Map<string, Spend>();
  const accounts = new Map<string, Spend>();
  const add = (sums: Map<string, Spend>, key: string, call: ModelCall): void => {
    sums.set(key, plusCall(sums.get(key) ?? NO_SPEND, call));
  };
  return {
    async record(call) {
      add(days, call.at.slice(0, 10), call);
      add(accounts, call.account, call);
    },
    spentOn: async (day) => days.get(day) ?? NO_SPEND,
    spentBy: async (account) => accounts.get(account) ?? NO_SPEND,
  };
}
