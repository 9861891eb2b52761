import type { ConnectionOptions } from "../board/connection.js";
import { boardClient } from "../client/client.js";
import type { TaskStatus } from "../client/types.js";
import type { Agent, Repository } from "../contracts/agent.js";
import type { Ledger } from "../contracts/ledger.js";
import { messageOf } from "../errors.js";
import { resolveWorkflow } from "../workflow/options.js";
import { checkLayout, TASK_CHECKS } from "./board-checks.js";
import { type Check, type CheckResult, ok } from "./check.js";

/** The parts of a set-up, as `runAgents` takes them. A part that is absent is not checked. */
export interface DiagnoseOptions extends Partial<ConnectionOptions> {
  /** For messages, such as `the local board`. */
  boardName?: string;
  agents?: readonly Agent[];
  ledger?: Ledger;
  /** Checks of your own, which run first. */
  checks?: readonly Check[];
}

/** What `diagnose` found. */
export interface Diagnosis {
  /** False when some check is an error. Warnings do not count. */
  ok: boolean;
  checks: CheckResult[];
  /** The tasks that no agent will touch until a person acts. Each also has a warning. */
  stranded: TaskStatus[];
}

function describeAgent({ role, method }: Agent): CheckResult {
  const name = role === "ba" ? "Business Analyst" : "Architect";
  return ok(`The ${name} ${method === "rules" ? "works by rules" : `uses ${method}, which was not called`}.`);
}

/** Rejects when git refuses the repository, which would stop the Architect at its first plan. */
async function checkGit(repository: Repository): Promise<CheckResult[]> {
  const commit = await repository.head();
  return [
    ok(commit ? `Git is at commit ${commit.slice(0, 10)}.` : "Git has no commit here, so plans name none."),
  ];
}

async function checkLedger(ledger: Ledger): Promise<CheckResult[]> {
  await ledger.spentOn(new Date().toISOString().slice(0, 10));
  await ledger.checkWritable?.();
  return [ok("Spend can be read and recorded.")];
}

/** Checks a set-up as `joan-agents doctor` does. It calls no model, writes nothing to the board, and never throws. */
export async function diagnose(options: DiagnoseOptions): Promise<Diagnosis> {
  const { board, boardName = "the board", agents = [], ledger } = options;
  const checks: CheckResult[] = [];
  let survey: TaskStatus[] = [];

  /** Records a check's results, and tells whether it passed. */
  async function run(check: Check): Promise<boolean> {
    let results: CheckResult[];
    try {
      results = await check();
    } catch (cause) {
      results = [{ level: "error", message: messageOf(cause), cause }];
    }
    for (const result of results) checks.push(result);
    return results.every(({ level }) => level !== "error");
  }

  for (const check of options.checks ?? []) await run(check);
  await run(() => agents.map(describeAgent));
  for (const agent of agents) if (agent.role === "architect") await run(() => checkGit(agent.repository));
  if (ledger) await run(() => checkLedger(ledger));
  if (board) {
    await run(async () => {
      const client = boardClient({ ...options, board });
      const layout = await checkLayout(client, boardName);
      const hasColumns = await run(() => layout);
      await run(async () => (await board.diagnose?.()) ?? []);
      if (!hasColumns) return [];
      survey = await client.survey();
      const surveyed = { board, client, survey, workflow: resolveWorkflow(options.workflow) };
      for (const check of TASK_CHECKS) await run(() => check(surveyed));
      return [];
    });
  }
  return {
    ok: checks.every(({ level }) => level !== "error"),
    checks,
    stranded: survey.filter(({ state }) => state === "stranded"),
  };
}
