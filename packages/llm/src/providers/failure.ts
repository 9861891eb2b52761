import { ModelError, type Usage } from "@joan-agents/core";
import { maskSecrets, messageOf } from "@joan-agents/core/internal";

/** The server or program that a provider talks to, as error messages describe it. */
export interface Service {
  /** The provider's name, or the server's origin. */
  name: string;
  model: string;
  /** The environment variable in which the user sets the key. */
  keyVariable: string;
  apiKey?: string;
}

/** A service that is reached over HTTP. */
export interface HttpService extends Service {
  url: URL;
  timeoutMs: number | undefined;
}

/** Describes a failure without an HTTP status, such as a refused connection or a body that ended early. */
export function unreachable(service: Service, error: unknown): ModelError {
  let cause = error;
  while (cause instanceof Error && cause.cause instanceof Error) cause = cause.cause;
  // The size limit throws a `ModelError` from inside the body, and a client may have wrapped it.
  if (cause instanceof ModelError) return cause;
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

/** Turns a server's message into one short line, with no secret and no control character. */
export function quote({ apiKey }: Service, text: string): string {
  // Local servers accept a placeholder key such as "x". Hiding so short a key would damage ordinary words.
  const hidden = apiKey && apiKey.length >= 8 ? text.replaceAll(apiKey, "[the key]") : text;
  const line = maskSecrets(hidden).replace(/[\s\p{C}]+/gu, " ");
  return line.trim().replace(/\.$/, "").slice(0, 300);
}
