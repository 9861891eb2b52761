import { type Clock, type Model, ModelError } from "@joan-agents/core";
import { abortable } from "./abortable.js";

/** Long enough for a run to end without sending the key again, and short enough for a server to try it again later. */
const REFUSED_KEY_MS = 5000;

/** One task's text can make a server fail or a gateway object, so those failures are never another's. */
const isShared = ({ kind, reason }: ModelError): boolean =>
  ["auth", "forbidden", "not-found", "rate-limited"].includes(kind) && reason !== "blocked";

/** What all the jobs that use one model have learnt about it. */
export class Gate {
  /** The provider asked for no request before `until`, in epoch milliseconds. */
  hold: { until: number; cause: ModelError } | undefined;
  #isOpen = false;
  #refusedKey: { until: number; cause: ModelError } | undefined;
  /** The call that is going alone. It resolves to its error if it fails. */
  #first: Promise<unknown> | undefined;

  /**
   * Until the service has taken a request, one call goes alone, and the others fail with it if its failure would be
   * theirs too. So a bad key costs one request at any concurrency, and the first call fills the prompt cache.
   */
  async pass<T>(call: () => Promise<T>, clock: Clock, signal?: AbortSignal): Promise<T> {
    while (this.#first) {
      const failure = await abortable(this.#first, signal);
      if (failure instanceof ModelError && isShared(failure)) throw failure;
    }
    if (this.#refusedKey && clock.now() < this.#refusedKey.until) throw this.#refusedKey.cause;
    const result = this.#learnFrom(call(), clock);
    if (!this.#isOpen) {
      this.#first = result
        .catch((error: unknown) => error)
        .finally(() => {
          this.#first = undefined;
        });
    }
    return result;
  }

  holdUntil(until: number, cause: ModelError): void {
    if (until > (this.hold?.until ?? 0)) this.hold = { until, cause };
  }

  async #learnFrom<T>(call: Promise<T>, clock: Clock): Promise<T> {
    try {
      const value = await call;
      this.#isOpen = true;
      return value;
    } catch (error) {
      if (!(error instanceof ModelError)) throw error;
      if (error.kind === "auth") this.#refusedKey = { until: clock.now() + REFUSED_KEY_MS, cause: error };
      // The others have waited out one time-out or round of retries, and must not queue up behind another.
      if (error.kind === "unavailable") this.#isOpen = true;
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
