import { access, constants } from "node:fs/promises";
import { resolve } from "node:path";
import {
  type Agent,
  type CheckResult,
  type DiagnoseOptions,
  diagnose,
  type TaskStatus,
} from "@joan-agents/core";
import type { Context } from "../context.js";
import { describeFailure } from "../failure.js";
import { style } from "../output/style.js";
import { indent, plural } from "../output/text.js";
import { checkCodeMayBeQuoted, createAgents } from "../wiring/agents.js";
import { boardName, withBoard } from "../wiring/board.js";
import { clientOptions } from "../wiring/client.js";
import { probeAgent } from "../wiring/probe.js";
import { loadProject, type Project } from "../wiring/project.js";
import { describeProxy } from "../wiring/proxy.js";
import { openProjectJournal } from "../wiring/runner.js";
import { ensureStateDirectory } from "../wiring/state.js";

interface DoctorFlags {
  probe?: boolean;
}

const MARKS = { ok: style.green("ok     "), warning: style.yellow("warning"), error: style.red("error  ") };

const ok = (message: string): CheckResult => ({ level: "ok", message });

function checkConfig({ config, configPath }: Project): CheckResult[] {
  const checks = [ok(`The config ${configPath} is valid.`)];
  if (config.settings.mode?.toLowerCase() === "yolo") {
    checks.push({
      level: "warning",
      message: '"settings.mode" is "yolo", in which Joan\'s own agents approve plans. These agents never do.',
      remedy: 'Set it to "standard", or stop Joan\'s prompt-based agents, so that people review each plan.',
    });
  }
  return checks;
}

async function checkStateDirectory(project: Project): Promise<CheckResult[]> {
  await access(ensureStateDirectory(project), constants.W_OK);
  return [ok(`Local files can be kept in ${project.stateDirectory}.`)];
}

async function checkModelProgram({ env }: Context, { config }: Project): Promise<CheckResult[]> {
  if (config.llm.provider !== "claude-code") return [];
  const { checkClaudeCode } = await import("@joan-agents/llm/claude-code");
  const { version, usesApiKey } = await checkClaudeCode({ env, signal: AbortSignal.timeout(60_000) });
  const payer = usesApiKey ? "an API key, which it prefers to a plan" : "your own log-in";
  return [ok(`Claude Code ${version} is installed, and uses ${payer}.`)];
}

/** Checks each part of the project separately, so that a failure in one does not hide the results of the others. */
async function examineProject(
  context: Context,
  { probe }: DoctorFlags,
  examine: (options: DiagnoseOptions) => Promise<void>,
  onFailure: (cause: unknown) => void,
): Promise<void> {
  const project = await loadProject(context);
  let agents: Agent[] = [];
  const parts = [
    () => examine({ checks: [() => checkConfig(project), () => checkModelProgram(context, project)] }),
    async () => {
      const repository = ok(`The repository is ${resolve(project.directory, project.config.codebase.root)}.`);
      agents = await createAgents(context, project);
      const probed = agents.filter(({ method }) => probe && method !== "rules");
      const probes = probed.map(
        ({ role }) =>
          () =>
            probeAgent(context, project, role),
      );
      await examine({
        agents: agents.filter((agent) => !probed.includes(agent)),
        checks: [() => [repository], ...probes],
      });
    },
    () => examine({ ledger: openProjectJournal(project), checks: [() => checkStateDirectory(project)] }),
    () =>
      withBoard(context, project, async (board) => {
        await examine({ ...clientOptions(context, project, board), boardName: await boardName(project) });
        await checkCodeMayBeQuoted(board, agents);
      }),
  ];
  for (const part of parts) {
    try {
      await part();
    } catch (cause) {
      onFailure(cause);
    }
  }
}

function describe(checks: CheckResult[]): string {
  const lines = checks.map(({ level, message, remedy }) => {
    const text = [message, remedy && style.dim(remedy)].filter(Boolean).join("\n");
    return `${MARKS[level]}  ${indent(text, 9).trimStart()}`;
  });
  const count = (wanted: string): string =>
    plural(checks.filter(({ level }) => level === wanted).length, wanted);
  const isWell = checks.every(({ level }) => level === "ok");
  return [...lines, "", isWell ? "All is well." : `${count("error")} and ${count("warning")}.`].join("\n");
}

export async function doctor(outer: Context, flags: DoctorFlags): Promise<void> {
  const checks: CheckResult[] = [];
  let stranded: TaskStatus[] = [];
  let serviceFailed = false;

  function onFailure(cause: unknown): void {
    const { message, exitCode } = describeFailure(cause);
    checks.push({ level: "error", message });
    serviceFailed ||= exitCode === 1;
  }

  async function examine(options: DiagnoseOptions): Promise<void> {
    const diagnosis = await diagnose(options);
    stranded = stranded.concat(diagnosis.stranded);
    for (const check of diagnosis.checks) {
      if (check.cause === undefined) checks.push(check);
      else onFailure(check.cause);
    }
  }

  // Warnings that other commands print on stderr become lines of the report.
  const warn = (message: string): void => void checks.push({ level: "warning", message });
  // A spread would read the `signal` getter, which takes over Ctrl-C.
  const context: Context = Object.assign(Object.create(outer), { out: { ...outer.out, warn } });
  const proxy = describeProxy(context);
  if (proxy) checks.push(ok(proxy));
  await examineProject(context, flags, examine, onFailure).catch(onFailure);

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
