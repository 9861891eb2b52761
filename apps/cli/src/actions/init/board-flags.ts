import { type BoardDefinition, InputError } from "@joan-agents/core";
import { parseJson } from "@joan-agents/core/adapter";
import { builtInBoards } from "../../wiring/board.js";
import type { InitFlags } from "./draft.js";

/** The flags of `init` that set the board's option of the same name. */
export const BOARD_FLAGS = {
  team: "--team",
  repo: "--repo",
  transport: "--transport",
  project: "--project",
  apiUrl: "--api-url",
} as const;
type BoardFlag = keyof typeof BOARD_FLAGS;

/** Whether `--project` names the config's `projectId`, and no option of the board. */
export function takesProjectId({ about }: BoardDefinition): boolean {
  return about?.usesProjectId ?? !about?.flags?.includes("project");
}

/** Throws for a flag that a built-in board has no use for, and names the boards that do. */
export async function checkFlags(type: string, definition: BoardDefinition, flags: InitFlags): Promise<void> {
  const takes = ({ about }: BoardDefinition, flag: BoardFlag): boolean =>
    about?.flags?.includes(flag) ?? false;
  const unsupported = (Object.keys(BOARD_FLAGS) as BoardFlag[]).find(
    (flag) => flags[flag] !== undefined && !takes(definition, flag),
  );
  if (!unsupported) return;
  const types = (await builtInBoards())
    .filter(([, other]) => takes(other, unsupported))
    .map(([name]) => name);
  throw new InputError(
    `${BOARD_FLAGS[unsupported]} needs --board ${types.join(" or ")}. This board is ${type}.`,
  );
}

/** What the text of `--option key=text` can stand for, the likeliest first. */
function readingsOf(text: string): unknown[] {
  if (text === "true" || text === "false") return [text === "true", text];
  return [text, parseJson(text) ?? text, text.split(",").map((item) => item.trim())];
}

/** `--option` gives only text. Each value becomes the boolean, number or list that the board's schema asks for. */
export async function typedOptions(
  { options: schema }: BoardDefinition,
  known: Record<string, unknown>,
  given: Record<string, string>,
): Promise<Record<string, unknown>> {
  const typed: Record<string, unknown> = Object.fromEntries(
    Object.entries(given).map(([key, text]) => [key, readingsOf(text)[0]]),
  );
  for (const [key, text] of Object.entries(given)) {
    const readings = readingsOf(text);
    const errorCounts: number[] = [];
    for (const value of readings) {
      const { issues = [] } = await schema["~standard"].validate({ ...known, ...typed, [key]: value });
      errorCounts.push(issues.length);
    }
    typed[key] = readings[errorCounts.indexOf(Math.min(...errorCounts))];
  }
  return typed;
}
