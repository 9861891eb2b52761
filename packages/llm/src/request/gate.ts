import { type Model, ModelError } from "@joan-agents/core";
import { abortable } from "./abortable.js";

/** Failures that any other request to the same model would meet too. */
const SHARED = new Set(["auth", "forbidden", "not-found", "rate-limited", "unavailable"]);

/** What all the jobs that use one model have learnt about it. */
export class Gate {
  /** The provider asked for no request before `until`, in epoch milliseconds. */
  hold: { until: number; cause: ModelError } | undefined;
  #answered = false;
  #refusal: ModelError | undefined;
  #scout: Promise<unknown> | undefined;

  /**
   * Until the model has answered once, one call goes ahead alone and the others share its fate. So a bad key costs
   * one request at any concurrency, and the first call fills the prompt cache for the rest.
   */
  async pass<T>(call: () => Promise<T>, signal?: AbortSignal): Promise<T> {
    while (this.#scout) {
      const failure = await abortable(this.#scout, signal);
      if (failure instanceof ModelError && SHARED.has(failure.kind)) throw failure;
    }
    if (this.#refusal) throw this.#refusal;
    const result = this.#learnFrom(call());
    if (!this.#answered) {
      this.#scout = result
        .catch((error: unknown) => error)
        .finally(() => {
          this.#scout = undefined;
        });
    }
    return result;
  }

  holdUntil(until: number, cause: ModelError): void {
    if (until > (this.hold?.until ?? 0)) this.hold = { until, cause };
  }

  async #learnFrom<T>(call: Promise<T>): Promise<T> {
    try {
      const value = await call;
      this.#answered = true;
      return value;
    } catch (error) {
      if (error instanceof ModelError && error.kind === "auth") this.#refusal = error;
      throw error;
    }
  }
}

const gates = new WeakMap<Model, Gate>();

export function gateOf(model: Model): Gate {
  const gate = gates.get(model) ?? new Gate();
  gates.set(model, gate);
  return gate;
}
