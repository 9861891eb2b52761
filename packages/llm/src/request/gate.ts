import { type Model, ModelError } from "@joan-agents/core";
import { abortable } from "./abortable.js";

/** One task's text can make a server fail or a gateway object, so those failures are never another's. */
const isShared = ({ kind, reason }: ModelError): boolean =>
  ["auth", "forbidden", "not-found", "rate-limited"].includes(kind) && reason !== "blocked";

/** What all the jobs that use one model have learnt about it. */
export class Gate {
  /** The provider asked for no request before `until`, in epoch milliseconds. */
  hold: { until: number; cause: ModelError } | undefined;
  #isOpen = false;
  /** The call that is going alone. It resolves to its error if it fails. */
  #first: Promise<unknown> | undefined;

  /**
   * Until the service has taken a request, one call goes alone, and the others fail with it if its failure would be
   * theirs too. So a bad key costs one request at any concurrency, and the first call fills the prompt cache.
   * A call that comes after the failure is sent: the runner decides when to try again.
   */
  async pass<T>(call: () => Promise<T>, signal?: AbortSignal): Promise<T> {
    while (this.#first) {
      const failure = await abortable(this.#first, signal);
      if (failure instanceof ModelError && isShared(failure)) throw failure;
    }
    const result = this.#learnFrom(call());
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

  async #learnFrom<T>(call: Promise<T>): Promise<T> {
    try {
      const value = await call;
      this.#isOpen = true;
      return value;
    } catch (error) {
      // The others have waited out one time-out or round of retries, and must not queue up behind another.
      if (error instanceof ModelError && error.kind === "unavailable") this.#isOpen = true;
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
