import { writeFile } from "node:fs/promises";
import { join, relative } from "node:path";
import { type Board, boardClient, suggestOnlyTag } from "@joan-agents/core";
import { configJsonSchema, workflowOptions } from "@joan-agents/core/config";
import { findWorkLeftOut } from "@joan-agents/core/internal";
import type { Context } from "../../context.js";
import { style } from "../../output/style.js";
import { indent, table } from "../../output/text.js";
import { boardName, isLocalBoard, loadDefinition, withBoard } from "../../wiring/board.js";
import { clientOptions } from "../../wiring/client.js";
import type { Project } from "../../wiring/project.js";
import { ensureStateDirectory } from "../../wiring/state.js";
import { chooseBoard } from "./choose-board.js";
import { canOfferClaudeCode, chooseProvider } from "./choose-model.js";
import { mapColumns } from "./columns.js";
import { type Draft, type InitFlags, openDraft, SCHEMA_FILE } from "./draft.js";
import { type Ask, openQuestions } from "./questions.js";

/** Whether two configs name the same board, though they may reach it in different ways. */
async function isSameBoard(before: Project, after: Project): Promise<boolean> {
  const keys = (await loadDefinition(after)).about?.identity;
  const identity = ({ config: { board, projectId } }: Project): string =>
    JSON.stringify([keys ? ["type", "module", ...keys].map((key) => board[key]) : board, projectId]);
  return identity(before) === identity(after);
}

/** Sets `onlyTag` where it is needed. Otherwise it writes `null`, so that a second `init` does not add a tag later. */
async function chooseOnlyTag(draft: Draft, board: Board, isAnotherBoard: boolean): Promise<void> {
  const { config } = draft.project();
  const { onlyTag } = config.workflow;
  if (onlyTag || (onlyTag === null && !isAnotherBoard)) return;
  const isNew = isAnotherBoard || !draft.hadBoard;
  draft.set("workflow.onlyTag", await suggestOnlyTag(board, { workflow: config.workflow, isNew }));
}

/** These trackers link a branch to its task by the key in its name. */
function chooseBranchNames(draft: Draft): void {
  const { board, workflow } = draft.project().config;
  if (!workflow.branch && (board.type === "jira" || board.type === "linear"))
    draft.set("workflow.branch", "feature/{key}-{title}");
}

async function confirmCreation(ask: Ask, names: string[], where: string): Promise<void> {
  const choices = [
    { value: true, label: "Yes" },
    { value: false, label: "No, change nothing" },
  ];
  if (names.length > 0 && !(await ask(`Create these on ${where}? ${names.join(", ")}`, choices))) {
    throw new DOMException("Cancelled", "AbortError");
  }
}

function nextSteps(context: Context, project: Project, isLocal: boolean): string[] {
  const { config } = project;
  const { onlyTag } = config.workflow;
  const lines: string[] = [];
  if (onlyTag) {
    lines.push(
      `${style.yellow(`"workflow.onlyTag" is "${onlyTag}":`)} the agents touch only tasks that have this tag, so no old task or stranger's issue costs anything.`,
      "Tag a few tasks to try them, on the board or with `task edit ID --add-tag`. Set the key to null to let them work on every task.",
      "",
    );
  }
  const { provider, module } = config.llm;
  const probe = ["joan-agents doctor --probe", "check the set-up, with one real call to each agent's model"];
  if (!isLocal && !provider && !module && !context.env.ANTHROPIC_API_KEY) {
    lines.push(
      "No model is set up. Set ANTHROPIC_API_KEY, or run `joan-agents init --llm none` to judge by rules.",
      "",
    );
  }
  if (canOfferClaudeCode(context, project)) {
    lines.push(
      "Claude Code is installed. To use it as the model, run `joan-agents init --llm claude-code`.",
      "",
    );
  }
  const commands = isLocal
    ? [
        ['joan-agents task add --title "…"', "add a task, or use: task import FILE"],
        ["joan-agents run", "let the agents judge and plan"],
        ["joan-agents serve", "review it all in a browser"],
        ...(provider === "none" ? [] : [probe]),
      ]
    : [
        provider === "none" ? ["joan-agents doctor", "check the set-up"] : probe,
        ["joan-agents run --dry-run", "see what the agents would do"],
        ["joan-agents run --loop", "let them work"],
      ];
  return [...lines, style.bold("Next:"), indent(table(commands).join("\n"))];
}

export async function init(context: Context, flags: InitFlags): Promise<void> {
  const ask = await openQuestions(context, flags.yes);
  const draft = await openDraft(context);
  const before = draft.project();
  for (const [role, name] of Object.entries(flags.column ?? {})) draft.set(`workflow.columns.${role}`, name);
  await chooseBoard(context, draft, flags, ask);
  await chooseProvider(context, draft, flags, ask);
  const isAnotherBoard = draft.hadBoard && !(await isSameBoard(before, draft.project()));
  const isLocal = await isLocalBoard(draft.project());
  if (!draft.hadBoard || isAnotherBoard) chooseBranchNames(draft);

  // An adapter is told the columns' names when it is opened, so it is opened again once they are chosen.
  await withBoard(context, draft.project(), async (board) => {
    await mapColumns(draft, await boardClient(clientOptions(context, draft.project(), board)).columns(), ask);
    if (!isLocal) await chooseOnlyTag(draft, board, isAnotherBoard);
  });
  const project = draft.project();
  const where = await boardName(project);
  const { saved, created } = await withBoard(context, project, async (board) => {
    const client = boardClient(clientOptions(context, project, board));
    if (ask && !isLocal) {
      const { columns, tags } = await client.findMissing();
      await confirmCreation(ask, [...columns, ...tags], where);
    }
    await writeFile(
      join(ensureStateDirectory(project), SCHEMA_FILE),
      JSON.stringify(configJsonSchema(), null, 2),
    );
    const saved = await draft.save();
    context.out.progress("Creating what is missing");
    const created = await client.setUp();
    const leftOut = await findWorkLeftOut(client, project.config.workflow);
    if (leftOut?.remedy) context.out.warn(`${leftOut.message} ${leftOut.remedy}`);
    return { saved, created };
  });

  const { columns, onlyTag } = workflowOptions(project.config);
  const verb = { created: "Wrote", updated: "Updated", unchanged: "Kept" }[saved];
  const data = { config: draft.path, saved, board: project.config.board, columns, created, onlyTag };
  context.out.result(data, () =>
    [
      `${verb} ${relative(context.cwd, draft.path)}, for ${where}.`,
      `Tasks go from ${columns.todo} to ${columns.analyse} to ${columns.development}.`,
      ...(created.columns.length > 0 ? [`Created columns: ${created.columns.join(", ")}`] : []),
      ...(created.tags.length > 0 ? [`Created tags: ${created.tags.join(", ")}`] : []),
      "",
      ...nextSteps(context, project, isLocal),
    ].join("\n"),
  );
  if (onlyTag && context.flags.json)
    context.out.notice(`The agents touch only tasks tagged ${onlyTag} ("onlyTag").`);
}
