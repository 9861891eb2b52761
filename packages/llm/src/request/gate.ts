import { setImmediate as nextTurn } from "node:timers/promises";
import { type Model, ModelError } from "@joan-agents/core";
import { abortable } from "./abortable.js";

/** Failures that any other request to the same model would meet too. */
const SHARED = new Set(["auth", "forbidden", "not-found", "rate-limited"]);

/** What all the jobs that use one model have learnt about it. */
export class Gate {
  /** The provider asked for no request before `until`, in epoch milliseconds. */
  hold: { until: number; cause: ModelError } | undefined;
  #answered = false;
  #outages = 0;
  #refusal: ModelError | undefined;
  #scout: Promise<unknown> | undefined;
  #lastTurn = Promise.resolve();

  /**
   * Until the model has answered once, one call goes ahead alone and the others share its fate. So a bad key costs
   * one request at any concurrency, and the first call fills the prompt cache for the rest.
   */
  async pass<T>(call: () => Promise<T>, signal?: AbortSignal): Promise<T> {
    while (this.#scout) {
      const failure = await abortable(this.#scout, signal);
      if (failure instanceof ModelError && this.#isShared(failure)) throw failure;
      if (this.#answered) await this.#ownTurn();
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

  /** The calls that waited go in separate turns of the event loop, so that each is sent before the next is built. */
  #ownTurn(): Promise<void> {
    this.#lastTurn = this.#lastTurn.then(() => nextTurn());
    return this.#lastTurn;
  }

  /** One task can time out by itself, so it takes two to show that the service is down. */
  #isShared({ kind }: ModelError): boolean {
    return SHARED.has(kind) || (kind === "unavailable" && this.#outages > 1);
  }

  async #learnFrom<T>(call: Promise<T>): Promise<T> {
    try {
      const value = await call;
      this.#answered = true;
      return value;
    } catch (error) {
      if (error instanceof ModelError && error.kind === "auth") this.#refusal = error;
      if (error instanceof ModelError && error.kind === "unavailable") this.#outages++;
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
