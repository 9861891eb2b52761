import { setTimeout as sleep } from "node:timers/promises";
import type { Commit } from "@joan-agents/codebase";
import type { AgentRole, PlanBrief, TaskPhase, WorkflowClient } from "@joan-agents/core";
import { filesOf, maskSecrets, plansChanging } from "@joan-agents/core/internal";
import type { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import * as z from "zod";
import { withImageReferences } from "./lookup-tools.js";
import type { McpOptions } from "./options.js";
import { dataReply, refusal } from "./replies.js";

const FILES_WITH_COMMITS = 3;
const COMMITS = 5;

/** Commits by their subjects. `undefined` when there are none or git fails: the ranking is of use without them. */
async function summarise(log: Promise<Commit[]> | undefined): Promise<object[] | undefined> {
  const commits = (await log?.catch(() => undefined)) ?? [];
  if (commits.length === 0) return undefined;
  return commits.map(({ id, date, message }) => ({
    id,
    date,
    subject: maskSecrets(message).split("\n", 1).join("").slice(0, 200),
  }));
}

const JUDGES: Partial<Record<TaskPhase, AgentRole>> = { "to-analyse": "ba", "to-plan": "architect" };
const SUBMIT_TOOLS = { ba: "submit_verdict", architect: "submit_plan" };

/** Models often send a numeric id as a number. */
export const taskId = z
  .union([z.string().min(1), z.int()])
  .transform(String)
  .describe("The task's id, from list_work");

/** Keeps only the open plans that change a file which this task is likely to change. */
async function withLikelyCollisions(brief: PlanBrief, codebase: McpOptions["codebase"]): Promise<PlanBrief> {
  if (!brief.openPlans) return brief;
  const ranked = await codebase.rank(brief.task, { top: 30 });
  const paths = [...filesOf(brief.revision?.plan ?? { subtasks: [] }), ...ranked.map(({ path }) => path)];
  return { ...brief, openPlans: plansChanging(brief.openPlans, paths) };
}

const annotations = { readOnlyHint: true };

export function addReadingTools(
  server: McpServer,
  client: WorkflowClient,
  { codebase, roles, guidance }: McpOptions & { roles: readonly AgentRole[] },
): void {
  server.registerTool(
    "list_work",
    {
      title: "List the work",
      description:
        "Lists the tasks that wait for a verdict (agent ba), or for a plan or an answer about one (agent architect), most urgent first, and " +
        "counts the rest by state. Start here, then call get_brief for each task.",
      inputSchema: {
        agent: z.enum(["ba", "architect"]).optional().describe("Only this agent's tasks"),
        limit: z.int().min(1).max(200).default(25),
        // Clients commonly give up on a tool after a minute.
        waitSeconds: z.int().min(0).max(50).default(0).describe("How long to wait first, when polling"),
      },
      annotations,
    },
    async ({ agent: wanted, limit, waitSeconds }, { signal }) => {
      await sleep(waitSeconds * 1000, undefined, { signal });
      const statuses = await client.survey();
      const states: Partial<Record<TaskPhase, number>> = {};
      for (const { state } of statuses) states[state] = (states[state] ?? 0) + 1;
      const due = statuses.flatMap(({ state, hasQuestion, task: { id, key, title, priority } }) => {
        const agent = hasQuestion ? "architect" : JUDGES[state];
        return agent && roles.includes(agent) && agent === (wanted ?? agent)
          ? [{ id, key, title, priority, agent }]
          : [];
      });
      const next = states["to-finish"]
        ? "Some steps need no judgement. Call finish_steps to carry them out."
        : undefined;
      return dataReply(
        { tasks: due.slice(0, limit) },
        { notListed: Math.max(0, due.length - limit), states, next },
      );
    },
  );

  server.registerTool(
    "get_brief",
    {
      title: "Get a task's brief",
      description:
        "Returns all that is needed to judge one task: its text, its thread, its attached files and, for a plan, the acceptance criteria " +
        "and any earlier plan with its feedback. Pass the version that it returns to submit_verdict or submit_plan.",
      inputSchema: { id: taskId },
      annotations,
    },
    async ({ id }) => {
      const assignment = await client.assignment(id);
      const question = !assignment && roles.includes("architect") && (await client.question(id));
      if (question) {
        const { version, brief } = question;
        const next = "Answer its question from the code, and call submit_answer with this version.";
        return dataReply(withImageReferences(brief), {
          id: brief.task.id,
          agent: "architect",
          version,
          next,
        });
      }
      if (!assignment) {
        const state = (await client.show(id))?.state;
        const why = state ? `waits for no verdict or plan: its state is ${state}` : "does not exist";
        return refusal(`That task ${why}. Call list_work to see what is due.`);
      }
      const { agent, version, brief } = assignment;
      if (!roles.includes(agent))
        return refusal(`That task waits for the ${agent} agent, which is disabled.`);
      const next = `Call ${SUBMIT_TOOLS[agent]} with this version.`;
      const shown = agent === "architect" ? await withLikelyCollisions(assignment.brief, codebase) : brief;
      return dataReply(withImageReferences(shown), {
        id: brief.task.id,
        agent,
        version,
        next,
        teamGuidance: guidance?.[agent],
      });
    },
  );

  server.registerTool(
    "rank_files",
    {
      title: "Rank the repository's files",
      description:
        "Finds the files that a piece of work most likely touches, best first, with the matching symbols and why, " +
        "and the newest commits of the best three. " +
        "Paths are relative to the root that it returns, as a plan's must be. Read the files with your own tools.",
      inputSchema: {
        title: z.string().min(1).describe("The task's title, or a few words about the work"),
        description: z.string().optional().describe("The task's description, which improves the ranking"),
        top: z.int().min(1).max(50).default(10),
      },
      annotations,
    },
    async ({ title, description, top }) => {
      const ranked = await codebase.rank({ title, description }, { top });
      const { history } = codebase;
      const files = await Promise.all(
        ranked.map(async ({ path, symbols, reasons }, place) => {
          const commits =
            place < FILES_WITH_COMMITS ? await summarise(history?.log({ path, limit: COMMITS })) : undefined;
          return { path, symbols, reasons, commits };
        }),
      );
      const similarCommits = await summarise(history?.similar({ title, description }, { limit: COMMITS }));
      return dataReply({ files, similarCommits }, { root: codebase.root });
    },
  );
}
