import type { Finding } from "../contracts/board.js";

/** One line of a diagnosis. */
export interface CheckResult {
  level: "ok" | Finding["level"];
  message: string;
  /** Absent when all is well, or when the message holds the remedy. */
  remedy?: string;
  /** What the check threw, if it did. */
  cause?: unknown;
}

/** Looks at one part of a set-up, and writes nothing to the board. What it throws is reported as an error. */
export type Check = () => CheckResult[] | Promise<CheckResult[]>;

export const ok = (message: string): CheckResult => ({ level: "ok", message });
