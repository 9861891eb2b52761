import { isAbsolute, relative, resolve } from "node:path";
import { type BoardChoice, InputError } from "@joan-agents/core";
import { sameName } from "@joan-agents/core/internal";
import type { Context } from "../../context.js";
import { indent, table } from "../../output/text.js";
import { boardContext, boardOptions, builtInBoards, loadDefinition } from "../../wiring/board.js";
import { FIRST_BOARD } from "../../wiring/boards.js";
import { BOARD_FLAGS, checkFlags, takesProjectId, typedOptions } from "./board-flags.js";
import type { Draft, InitFlags } from "./draft.js";
import type { Ask } from "./questions.js";

const MAX_CHOICES_LISTED = 30;

/** A path on the command line is relative to the working directory, and in the config to the config. */
function moduleFromConfig({ cwd }: Context, draft: Draft, module: string): string {
  if (!module.startsWith(".") || isAbsolute(module)) return module;
  const path = relative(draft.project().directory, resolve(cwd, module)).replaceAll("\\", "/");
  return path.startsWith("../") ? path : `./${path}`;
}

async function askForType(ask: Ask): Promise<string> {
  const boards = await builtInBoards();
  return ask(
    "Where are your tasks?",
    boards.map(([type, { about }]) => ({ value: type, label: about?.label ?? type, hint: about?.hint })),
  );
}

async function chooseEntry(context: Context, draft: Draft, flags: InitFlags, ask?: Ask): Promise<void> {
  const { board } = draft.project().config;
  if (flags.module !== undefined) {
    const module = moduleFromConfig(context, draft, flags.module);
    if (board.module !== module) draft.set("board", { module });
    return;
  }
  if (board.module !== undefined && !flags.board) return;

  const type =
    flags.board ?? (draft.hadBoard ? board.type : undefined) ?? (ask ? await askForType(ask) : FIRST_BOARD);
  if (!draft.hadBoard || type !== board.type) draft.set("board", { type });
}

function flagsFor({ options, projectId }: BoardChoice): string {
  const flags = Object.entries(options).map(([key, value]) =>
    Object.hasOwn(BOARD_FLAGS, key)
      ? `${BOARD_FLAGS[key as keyof typeof BOARD_FLAGS]} ${value}`
      : `--option ${key}=${value}`,
  );
  return [...flags, ...(projectId ? [`--project ${projectId}`] : [])].join(" ");
}

function listChoices(choices: BoardChoice[]): string {
  const rows = choices.slice(0, MAX_CHOICES_LISTED).map((choice) => [flagsFor(choice), choice.label]);
  const more = choices.length > rows.length ? [`and ${choices.length - rows.length} more`] : [];
  return indent([...table(rows), ...more].join("\n"));
}

async function pickChoice(
  found: BoardChoice[],
  project: string | undefined,
  ask?: Ask,
): Promise<BoardChoice> {
  const choices = found.filter(
    ({ projectId, label }) => !project || !projectId || projectId === project || sameName(label, project),
  );
  const [first, second] = choices;
  if (first && !second) return first;
  if (first && ask)
    return ask(
      "Which one?",
      choices.map((value) => ({ value, label: value.label })),
    );
  if (first)
    throw new InputError(`There are several to choose from. Add one of these:\n${listChoices(choices)}`);
  if (found.length > 0)
    throw new InputError(`There is no project "${project}". These exist:\n${listChoices(found)}`);
  throw new InputError(
    "These credentials reach no project, team or repository that matches. Check its name, and what the token may read.",
  );
}

function given(options: Record<string, unknown>): Record<string, unknown> {
  return Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined));
}

/** Chooses the tracker, and the project, team or repository on it. */
export async function chooseBoard(
  context: Context,
  draft: Draft,
  flags: InitFlags,
  ask?: Ask,
): Promise<void> {
  const before = JSON.stringify(draft.project().config.board);
  await chooseEntry(context, draft, flags, ask);
  const definition = await loadDefinition(draft.project());
  const { type } = draft.project().config.board;
  if (type) await checkFlags(type, definition, flags);

  const { team, repo, transport, apiUrl } = flags;
  const named = takesProjectId(definition) ? flags.project : undefined;
  const flagged = { team, repo, transport, apiUrl, project: named === undefined ? flags.project : undefined };
  const typed = await typedOptions(
    definition,
    { ...boardOptions(draft.project()), ...given(flagged) },
    flags.option ?? {},
  );
  const entries = Object.entries({ ...given(flagged), ...typed });
  // A config can leave the type to its default, but not once the entry has other keys.
  if (type && entries.length > 0) draft.set("board.type", type);
  for (const [key, value] of entries) draft.set(`board.${key}`, value);
  if (named !== undefined) draft.set("projectId", named);

  const project = draft.project();
  const { board, projectId } = project.config;
  const known = boardOptions(project);
  const { issues } = await definition.options["~standard"].validate(known);
  const isUnchanged = draft.hadBoard && JSON.stringify(board) === before && named === undefined;
  const isComplete = !issues && (projectId || !definition.about?.usesProjectId);
  if (!definition.discover || (isUnchanged && isComplete)) return;

  // The project is matched here, so that it can be given by its name too.
  const found = await definition.discover(known, { ...boardContext(context, project), projectId: undefined });
  const agreeing = found.filter(({ options }) =>
    Object.entries(options).every(([key, value]) => known[key] === value),
  );
  const choice = await pickChoice(agreeing.length > 0 ? agreeing : found, projectId, ask);
  for (const [key, value] of Object.entries(choice.options)) draft.set(`board.${key}`, value);
  if (choice.projectId !== undefined) {
    draft.set("projectId", choice.projectId);
    draft.set("projectName", choice.label);
  }
}
