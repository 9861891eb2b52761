import { isAbsolute, relative, resolve } from "node:path";
import { type BoardChoice, InputError, sameName } from "@joan-agents/core";
import type { Context } from "../../context.js";
import { indent, table } from "../../output/text.js";
import { boardContext, boardOptions, loadDefinition } from "../../wiring/board.js";
import type { Draft, InitFlags } from "./draft.js";
import type { Ask } from "./questions.js";

type BoardType = NonNullable<InitFlags["board"]>;

const TRACKERS: { value: BoardType; label: string; hint: string }[] = [
  { value: "sqlite", label: "A local board", hint: "one file in this folder; needs no account" },
  { value: "linear", label: "Linear", hint: "needs LINEAR_API_KEY" },
  { value: "github", label: "GitHub Issues", hint: "needs GITHUB_TOKEN" },
  { value: "joan", label: "Joan", hint: "needs JOAN_AUTH_TOKEN, or a joan-mcp login" },
];

/** The boards that each flag is for. A flag for just one board also chooses it. */
const FLAG_BOARDS: [keyof InitFlags, string, BoardType[]][] = [
  ["team", "--team", ["linear"]],
  ["repo", "--repo", ["github"]],
  ["transport", "--transport", ["joan"]],
  ["project", "--project", ["joan", "linear"]],
  ["apiUrl", "--api-url", ["joan", "linear", "github"]],
];

const MOST_CHOICES_LISTED = 30;

/** A path on the command line is relative to the working directory, and in the config to the config. */
function moduleFromConfig({ cwd }: Context, draft: Draft, module: string): string {
  if (!module.startsWith(".") || isAbsolute(module)) return module;
  const path = relative(draft.project().directory, resolve(cwd, module)).replaceAll("\\", "/");
  return path.startsWith("../") ? path : `./${path}`;
}

async function chooseEntry(context: Context, draft: Draft, flags: InitFlags, ask?: Ask): Promise<void> {
  const { board } = draft.project().config;
  const given = FLAG_BOARDS.filter(([key]) => flags[key] !== undefined);
  if (flags.module !== undefined) {
    const module = moduleFromConfig(context, draft, flags.module);
    if (board.module !== module) draft.set("board", { module });
    return;
  }
  if (board.module !== undefined && !flags.board) return;

  const type =
    flags.board ??
    (draft.hadBoard ? board.type : given.find(([, , types]) => types.length === 1)?.[2][0]) ??
    (await ask?.("Where are your tasks?", TRACKERS)) ??
    "sqlite";
  const misfit = given.find(([, , types]) => !types.includes(type));
  if (misfit)
    throw new InputError(`${misfit[1]} needs --board ${misfit[2].join(" or ")}. This board is ${type}.`);
  if (!draft.hadBoard || type !== board.type) draft.set("board", { type });
}

function flagsFor({ options, projectId }: BoardChoice): string {
  const flags = Object.entries(options).map(([key, value]) =>
    key === "team" || key === "repo" ? `--${key} ${value}` : `--option ${key}=${value}`,
  );
  return [...flags, ...(projectId ? [`--project ${projectId}`] : [])].join(" ");
}

function listChoices(choices: BoardChoice[]): string {
  const rows = choices.slice(0, MOST_CHOICES_LISTED).map((choice) => [flagsFor(choice), choice.label]);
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

/** Settles the tracker, and the project, team or repository on it. */
export async function chooseBoard(
  context: Context,
  draft: Draft,
  flags: InitFlags,
  ask?: Ask,
): Promise<void> {
  const before = JSON.stringify(draft.project().config.board);
  await chooseEntry(context, draft, flags, ask);
  const { type } = draft.project().config.board;
  const { team, repo, transport, apiUrl } = flags;
  const options = { team, repo, transport, apiUrl, project: type === "linear" ? flags.project : undefined };
  if (type === "joan" && [transport, apiUrl, flags.option].some(Boolean)) draft.set("board.type", type);
  for (const [key, value] of Object.entries({ ...options, ...flags.option })) {
    if (value !== undefined) draft.set(`board.${key}`, value);
  }
  const named = type === "linear" ? undefined : flags.project;
  if (named !== undefined) draft.set("projectId", named);

  const project = draft.project();
  const { board, projectId } = project.config;
  const definition = await loadDefinition(project);
  const known = boardOptions(project);
  const { issues } = await definition.options["~standard"].validate(known);
  const isUnchanged = draft.hadBoard && JSON.stringify(board) === before && named === undefined;
  if (!definition.discover || (isUnchanged && !issues && (type !== "joan" || projectId))) return;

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
