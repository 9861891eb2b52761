import type { AgentRole } from "../contracts/agent.js";
import type { ModelCall } from "../contracts/ledger.js";
import type { JudgeOptions } from "../judge/judge.js";
import { plusCall } from "../spend/spend.js";
import { type Runner, warnOnce } from "./runner.js";

/** Records that a role's model works. */
export function noteAnswer({ models, breakers, clock }: Runner, role: AgentRole): void {
  models[role].answers++;
  models[role].failedSinceAnswer.clear();
  breakers.succeeded(role, clock.now());
}

function reportCall(runner: Runner, role: AgentRole, call: ModelCall): void {
  runner.spend = plusCall(runner.spend, call);
  if (!call.failed) noteAnswer(runner, role);
  if (call.costUsd === null) {
    const caps = "budget.perTaskTokens and budget.perDayTokens";
    warnOnce(
      runner,
      `${call.model} has no price, so ${caps} cap it. To count dollars, price it under llm.prices.`,
    );
  }
  const cost = call.costUsd === null ? "" : `, $${call.costUsd.toFixed(4)}`;
  const message = `${call.model}: ${call.inputTokens} tokens in, ${call.outputTokens} out${cost}`;
  runner.emit({ type: "model-call", ...call, message });
}

/** Holds a judgement to the runner's budget, and reports its calls and warnings. */
export function judgeOptions(
  runner: Runner,
  role: AgentRole,
  account: string,
  signal: AbortSignal,
): JudgeOptions {
  const { budget, ledger, clock } = runner;
  return {
    account,
    budget,
    ledger,
    clock,
    signal,
    onCall: (call) => reportCall(runner, role, call),
    warn: (message) => warnOnce(runner, message),
  };
}
