/** A check does not apply to this board. The message is the reason. */
export class Skip extends Error {}

export function skip(reason: string): never {
  throw new Skip(reason);
}

/** An adapter broke the contract. */
export class ContractViolation extends Error {
  constructor(
    problem: string,
    readonly remedy: string,
  ) {
    super(problem);
  }
}

export function ensure(condition: unknown, problem: string, remedy: string): asserts condition {
  if (!condition) throw new ContractViolation(problem, remedy);
}

/** A value as it appears in a failure, on one short line. */
export function show(value: unknown): string {
  const text =
    value instanceof Error ? `${value.name}: ${value.message}` : (JSON.stringify(value) ?? "undefined");
  return text.length > 240 ? `${text.slice(0, 160)} … ${text.slice(-60)}` : text;
}

/** What a call threw, or `undefined` when it succeeded. */
export async function failureOf(call: () => Promise<unknown>): Promise<unknown> {
  try {
    await call();
    return undefined;
  } catch (error) {
    return error ?? new Error("nothing");
  }
}

/** For a call that repeats an earlier one, or that an adapter might otherwise be tempted to refuse. */
export async function ensureSuccess<T>(what: string, call: Promise<T>, remedy: string): Promise<T> {
  return call.catch((error: unknown) => {
    throw new ContractViolation(`${what} threw ${show(error)}.`, remedy);
  });
}

/** Text without what a tracker may rewrite: white space, escapes, punctuation and the case of a tick. */
export function wording(text: string): string {
  return text
    .normalize("NFC")
    .replace(/\[X\\?\]/g, "x")
    .replace(/[\s!-/:-@[-`{-~]/g, "");
}
