import { access, constants } from "node:fs/promises";
import { resolve } from "node:path";
import { type Board, type BoardClient, boardClient, type Finding, type TaskStatus } from "@joan-agents/core";
import type { Context } from "../context.js";
import { describeFailure } from "../failure.js";
import { AGENT_NAMES, boardName } from "../output/names.js";
import { style } from "../output/style.js";
import { indent, oneLine, plural } from "../output/text.js";
import { createAgents } from "../wiring/agents.js";
import { AUTHORS_WITHOUT_IDS } from "../wiring/approvers.js";
import { withBoard } from "../wiring/board.js";
import { clientOptions } from "../wiring/client.js";
import { findWorkLeftOut } from "../wiring/in-flight.js";
import { loadProject, type Project } from "../wiring/project.js";
import { openProjectJournal } from "../wiring/runner.js";
import { ensureStateDirectory } from "../wiring/state.js";

/** One line of the report. An error's message can hold its own remedy. */
interface Check {
  level: "ok" | Finding["level"];
  message: string;
  remedy?: string;
}

const MARKS = { ok: style.green("ok     "), warning: style.yellow("warning"), error: style.red("error  ") };
const THREADS_SAMPLED = 5;

const ok = (message: string): Check => ({ level: "ok", message });

function checkSettings(project: Project): Check[] {
  const checks = [ok(`The config ${project.configPath} is valid.`)];
  if (project.config.settings.mode?.toLowerCase() === "yolo") {
    checks.push({
      level: "warning",
      message: '"settings.mode" is "yolo", in which Joan\'s own agents approve plans. These agents never do.',
      remedy: 'Set it to "standard", or stop Joan\'s prompt-based agents, so that people review each plan.',
    });
  }
  return checks;
}

async function checkAgents(context: Context, project: Project): Promise<Check[]> {
  const agents = await createAgents(context, project);
  return [
    ok(`The repository is ${resolve(project.directory, project.config.codebase.root)}.`),
    ...agents.map(({ role, method }) =>
      ok(
        `The ${AGENT_NAMES[role]} ${method === "rules" ? "works by rules" : `uses ${method}, which was not called`}.`,
      ),
    ),
  ];
}

async function checkLocalFiles(project: Project): Promise<Check[]> {
  await access(ensureStateDirectory(project), constants.W_OK);
  await openProjectJournal(project).spentOn(new Date().toISOString().slice(0, 10));
  return [ok(`Local files can be kept in ${project.stateDirectory}.`)];
}

async function checkSetUp(client: BoardClient, project: Project): Promise<Check[]> {
  const { columns, tags } = await client.findMissing();
  const remedy = (key: string): string =>
    `Run \`joan-agents init\` to create what is missing, or name your own under "workflow.${key}".`;
  const checks = [ok(`Reached ${boardName(project.config)}.`)];
  if (columns.length > 0) {
    checks.push({
      level: "error",
      message: `Missing columns: ${columns.join(", ")}.`,
      remedy: remedy("columns"),
    });
  }
  if (tags.length > 0) {
    const message = `Missing tags: ${tags.join(", ")}. The agents create a tag when they first add it.`;
    checks.push({ level: "warning", message, remedy: remedy("tags") });
  }
  return checks.length > 1 ? checks : [...checks, ok("The board has every column and tag of the workflow.")];
}

async function lacksAuthorIds(board: Board, survey: TaskStatus[]): Promise<boolean> {
  if (board.hidesAuthorIds) return true;
  for (const { task } of survey.filter(({ state }) => state !== "to-analyse").slice(0, THREADS_SAMPLED)) {
    const comments = await board.listComments(task.id);
    if (comments.length > 0) return comments.every(({ author }) => author.id === "");
  }
  return false;
}

async function checkTasks(board: Board, { config }: Project, survey: TaskStatus[]): Promise<Check[]> {
  const checks: Check[] = survey
    .filter(({ state }) => state === "stranded")
    .map(({ task, problem, remedy }) => ({
      level: "warning",
      message: oneLine(`${task.key} '${task.title}' is stranded. ${problem}`),
      remedy,
    }));
  if (checks.length === 0) checks.push(ok("No task is stranded."));
  const { onlyTag, approvers = [] } = config.workflow;
  if (onlyTag && survey.every(({ state }) => state === "outside")) {
    checks.push({
      level: "warning",
      message: `No task bears the tag ${onlyTag}, so the agents have nothing to do.`,
      remedy: 'Tag some tasks, or set "workflow.onlyTag" to null.',
    });
  }
  if (!onlyTag && (await board.isPublic?.())) {
    checks.push({
      level: "warning",
      message: "Anyone can add a task to this board, and so spend the model budget.",
      remedy: 'Set "workflow.onlyTag", and the agents touch only the tasks that you give that tag.',
    });
  }
  if (approvers.length > 0 && (await lacksAuthorIds(board, survey))) checks.push(AUTHORS_WITHOUT_IDS);
  return checks;
}

function describe(checks: Check[]): string {
  const lines = checks.map(({ level, message, remedy }) => {
    const text = [message, remedy && style.dim(remedy)].filter(Boolean).join("\n");
    return `${MARKS[level]}  ${indent(text, 9).trimStart()}`;
  });
  const count = (wanted: string): string =>
    plural(checks.filter(({ level }) => level === wanted).length, wanted);
  const isWell = checks.every(({ level }) => level === "ok");
  return [...lines, "", isWell ? "All is well." : `${count("error")} and ${count("warning")}.`].join("\n");
}

export async function doctor(outer: Context): Promise<void> {
  const found = new Set<Check>();
  let stranded: TaskStatus[] = [];
  let serviceFailed = false;
  // What other commands would only mention is a finding here.
  const warn = (message: string): void => void found.add({ level: "warning", message });
  // Not a spread, which would read `signal` and so take over Ctrl-C.
  const context: Context = Object.assign(Object.create(outer), { out: { ...outer.out, warn } });

  /** A check that throws is an error in the report, and the others still run. */
  async function attempt(check: () => Promise<Check[]>): Promise<void> {
    try {
      for (const result of await check()) found.add(result);
    } catch (error) {
      const { message, exitCode } = describeFailure(error);
      found.add({ level: "error", message });
      serviceFailed ||= exitCode === 1;
    }
  }

  async function examineBoard(project: Project, board: Board): Promise<Check[]> {
    const client = boardClient(clientOptions(context, project, board));
    const setUp = await checkSetUp(client, project);
    for (const check of setUp) found.add(check);
    await attempt(async () => (await board.diagnose?.()) ?? []);
    if (setUp.some(({ level }) => level === "error")) return [];
    const survey = await client.survey();
    stranded = survey.filter(({ state }) => state === "stranded");
    const leftOut = await findWorkLeftOut(client, project.config);
    if (leftOut) found.add({ level: "warning", ...leftOut });
    return checkTasks(board, project, survey);
  }

  await attempt(async () => {
    const project = await loadProject(context);
    await attempt(async () => checkSettings(project));
    await attempt(() => checkAgents(context, project));
    await attempt(() => checkLocalFiles(project));
    return withBoard(context, project, (board) => examineBoard(project, board));
  });

  const checks = [...found];
  const isOk = checks.every(({ level }) => level !== "error");
  if (!isOk) outer.exitCode = serviceFailed ? 1 : 2;
  const tasks = stranded.map(({ task: { id, key, title }, problem, remedy }) => ({
    id,
    key,
    title,
    problem,
    remedy,
  }));
  outer.out.result({ ok: isOk, checks, stranded: tasks }, () => describe(checks));
}
