import { BoardError, type FailureKind } from "@joan-agents/core";
import { excerpt, kindOfStatus } from "@joan-agents/core/adapter";
import { EDGE_BLOCK, failure } from "../failures.js";

const OPENINGS: [string, FailureKind][] = [
  ["Access denied:", "forbidden"],
  ["Resource not found:", "not-found"],
  ["Validation error:", "invalid"],
  ["Rate limit exceeded", "rate-limited"],
  ["MCP error -32602:", "invalid"],
];

const FIRST_CONTACT = "Error: Authentication failed: ";

/**
 * Until one request has succeeded, joan-mcp calls every failure an authentication failure, an outage too.
 * `auth` ends a run, so it is kept for causes that speak of the login.
 */
function firstContactFailure(text: string): BoardError {
  const [cause = ""] = text.slice(FIRST_CONTACT.length).split('. Run "joan-mcp login"');
  const isAboutLogin =
    /token|jwt|unauthori[sz]ed|authenticat|expired|credential|session/i.test(cause) &&
    !/timed out|valid JSON|in JSON|unavailable|internal/i.test(cause);
  if (isAboutLogin) return failure("auth", `Joan refused joan-mcp's login: ${cause}`);
  if (/rate limit|too many requests/i.test(cause))
    return failure("rate-limited", `Joan told joan-mcp: ${cause}`);
  return new BoardError(
    "unavailable",
    `joan-mcp could not check its login with Joan: ${cause}. If this lasts, check the API URL and run \`joan-mcp login\`.`,
  );
}

export function isFailureText(text: string): boolean {
  return /^(API )?Error\b/.test(text) || OPENINGS.some(([start]) => text.startsWith(start));
}

/** The error for a reply that is not the tool's success form. joan-mcp reports failures as ordinary text. */
export function replyFailure(tool: string, reply: string): BoardError {
  const text = excerpt(reply);
  if (text.startsWith(FIRST_CONTACT)) return firstContactFailure(text);
  // What joan-mcp prints for a 403 whose body is not JSON.
  if (text === "Access denied: API request failed")
    return failure("unavailable", `joan-mcp's ${tool} was refused. ${EDGE_BLOCK}`);
  if (text.startsWith("Authentication failed")) return failure("auth", "Joan refused joan-mcp's login");

  const status = /^API Error \((\d{3})\)/.exec(text)?.[1];
  const kind = status
    ? kindOfStatus(Number(status))
    : OPENINGS.find(([start]) => text.startsWith(start))?.[1];
  return failure(kind ?? "unavailable", `joan-mcp answered ${tool} with: ${text || "nothing"}`);
}
