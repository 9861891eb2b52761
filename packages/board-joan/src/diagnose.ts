import { readFile } from "node:fs/promises";
import { join } from "node:path";
import type { Finding } from "@joan-agents/core";
import { parseJson } from "@joan-agents/core/adapter";
import * as z from "zod";
import type { Connection } from "./connect.js";
import { LOG_IN_AGAIN } from "./failures.js";

const HOUR_MS = 3_600_000;
const NOTICE_MS = 48 * HOUR_MS;

const claims = z.object({ exp: z.number() });
const storedLogin = z.object({ expiresAt: z.coerce.date() });

/** From the token's own claim, or else from the one unencrypted date in joan-mcp's stored login. */
async function loginExpiry({ token, home }: Connection): Promise<number | undefined> {
  if (token) {
    const payload = Buffer.from(token.split(".")[1] ?? "", "base64url").toString();
    const seconds = claims.safeParse(parseJson(payload)).data?.exp;
    return seconds === undefined ? undefined : seconds * 1000;
  }
  if (!home) return undefined;
  const text = await readFile(join(home, ".joan-mcp", "credentials.json"), "utf8").catch(() => "");
  return storedLogin.safeParse(parseJson(text)).data?.expiresAt.getTime() || undefined;
}

function expiryFindings(leftMs: number): Finding[] {
  if (leftMs > NOTICE_MS) return [];
  if (leftMs <= 0) return [{ level: "error", message: "The Joan login has expired.", remedy: LOG_IN_AGAIN }];
  const hours = Math.ceil(leftMs / HOUR_MS);
  const message = `The Joan login expires within ${hours === 1 ? "an hour" : `${hours} hours`}, and the agents will then stop.`;
  return [{ level: "warning", message, remedy: LOG_IN_AGAIN }];
}

const YOLO: Finding = {
  level: "warning",
  message:
    "The project's workflow mode is yolo: Joan approves each plan as it is posted, and nobody reviews it.",
  remedy: "Set the project's workflow mode to standard in Joan.",
};

const READ_ONLY: Finding = {
  level: "error",
  message: "This account's role in the project is read_only, so the agents cannot comment.",
  remedy: "Make it a contributor, or use another account's token.",
};

const REDUCED: Finding = {
  level: "warning",
  message:
    "Joan is reached over MCP, which gives no author ids (`workflow.approvers` cannot be met), cannot read a plan's " +
    "attachment back (edits to it are not seen), and reads every task of the project on each poll.",
  remedy: "Set JOAN_AUTH_TOKEN, and leave out `board.transport`, to use REST.",
};

export async function diagnose(
  connection: Connection,
  projectId: string,
  now: number,
  signal?: AbortSignal,
): Promise<Finding[]> {
  const { api, transport } = connection;
  const findings = expiryFindings(((await loginExpiry(connection)) ?? Number.POSITIVE_INFINITY) - now);
  // With a login that has expired, the requests below could only fail.
  if (findings.some(({ level }) => level === "error")) return findings;

  const [project, me] = await Promise.all([api.project(projectId, signal), api.me?.(signal)]);
  if (project.workflow_mode === "yolo") findings.push(YOLO);
  if (project.members?.some(({ user_id, role }) => user_id === me?.id && role === "read_only")) {
    findings.push(READ_ONLY);
  }
  if (transport === "mcp") findings.push(REDUCED);
  return findings;
}
