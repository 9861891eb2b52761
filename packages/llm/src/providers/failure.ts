import { ModelError, type Usage } from "@joan-agents/core";
import { maskSecrets, messageOf } from "@joan-agents/core/internal";

/** Whom a provider talks to. */
export interface Service {
  /** For messages: the provider's name, or the server's origin. */
  name: string;
  model: string;
  /** Where the user sets the key. */
  keyVariable: string;
  apiKey: string | undefined;
  url: URL;
  headers: Record<string, string>;
  timeoutMs: number | undefined;
}

/** A failure that came with no HTTP status: no connection, or a body that broke off. */
export function unreachable(service: Service, error: unknown): ModelError {
  let cause = error;
  while (cause instanceof Error && cause.cause instanceof Error) cause = cause.cause;
  const detail = messageOf(cause) || (cause as { code?: string }).code || "no reason given";
  return new ModelError("unavailable", `${service.name} could not be reached (${quote(service, detail)}).`);
}

export function wrongShape(service: Service): ModelError {
  return new ModelError(
    "unavailable",
    `${service.name} sent something other than a model's reply. Check llm.baseUrl.`,
  );
}

export function brokeOff(service: Service, usage?: Usage): ModelError {
  return new ModelError("unavailable", `${service.name} broke off its reply.`, { usage });
}

export function declined(service: Service, explanation: string | null | undefined, usage: Usage): ModelError {
  const why = explanation ? ` (${quote(service, explanation)})` : "";
  return new ModelError("refused", `${service.model} declined to work on this${why}.`, { usage });
}

export function cutOff(usage: Usage): ModelError {
  return new ModelError("bad-output", "The reply was cut off at the output limit, and must be shorter.", {
    usage,
  });
}

/** A server's words as one short line, with no secret and no control character. */
export function quote({ apiKey }: Service, text: string): string {
  // A short stand-in such as "x", which local servers accept, would blot out ordinary words.
  const hidden = apiKey && apiKey.length >= 8 ? text.replaceAll(apiKey, "[the key]") : text;
  const line = maskSecrets(hidden).replace(/[\s\p{C}]+/gu, " ");
  return line.trim().replace(/\.$/, "").slice(0, 300);
}
