// Every model call of a judgement passes through here, on its way to the meter and back.
import type { ModelCall } from "../contracts/ledger.js";
import { ModelError } from "../errors.js";
import type { JudgeOptions } from "../judge/judge.js";
import { plusCall } from "../spend/spend.js";
import { modelOutage, type Outage } from "./failures.js";
import { blockingModel, modelWait } from "./outages.js";
import type { Job, Runner } from "./runner.js";

function reportCall(runner: Runner, call: ModelCall): void {
  runner.spend = plusCall(runner.spend, call);
  if (call.costUsd === null) {
    const caps = "budget.perTaskTokens and budget.perDayTokens";
    runner.warnOnce(
      `${call.model} has no price, so ${caps} cap it. To count dollars, price it under llm.prices.`,
    );
  }
  const cost = call.costUsd === null ? "" : `, $${call.costUsd.toFixed(4)}`;
  const message = `${call.model}: ${call.inputTokens} tokens in, ${call.outputTokens} out${cost}`;
  runner.emit({ type: "model-call", ...call, message });
}

/** The model calls of one judgement. */
export class ModelCalls {
  /** Set when a call was not sent, because another job had found the model to be down. */
  blockedBy: Outage | undefined;
  /** The breaker's count of successes, if no other task were answered. */
  #expectedSuccesses: number;

  constructor(
    private readonly job: Job,
    private readonly signal: AbortSignal,
  ) {
    this.#expectedSuccesses = job.runner.breakers[job.role].successes;
  }

  /** Whether the model has answered another task since this judgement began. */
  get othersSucceeded(): boolean {
    return this.job.runner.breakers[this.job.role].successes > this.#expectedSuccesses;
  }

  /** Records that the model works. */
  answered(): void {
    const { runner, role, id } = this.job;
    this.#expectedSuccesses++;
    runner.breakers[role].succeeded();
    runner.failures.serviceWorked(role, id);
  }

  /** Waits out a short rate limit that any job has met. Throws if the model must not be called. */
  async awaitModel(): Promise<void> {
    const { runner, role } = this.job;
    for (;;) {
      this.signal.throwIfAborted();
      this.blockedBy = blockingModel(runner, role);
      if (this.blockedBy) throw new ModelError("rate-limited", this.blockedBy.message);
      const { waitMs } = modelWait(runner);
      if (waitMs === 0) return;
      await runner.clock.sleep(waitMs, this.signal);
    }
  }

  /** Holds the judgement to the runner's budget and breakers, and reports its calls and warnings. */
  options(account: string): JudgeOptions {
    const { runner, role, id } = this.job;
    const { budget, ledger, clock, warnOnce } = runner;
    const breaker = runner.breakers[role];
    return {
      account,
      budget,
      ledger,
      clock,
      signal: this.signal,
      warn: warnOnce,
      beforeCall: () => breaker.awaitTurn(id).then(() => this.awaitModel()),
      onRateLimit: (error) => breaker.failed(modelOutage(error, role, clock.now())),
      onCall: (call) => {
        if (!call.failed) this.answered();
        reportCall(runner, call);
      },
    };
  }
}
