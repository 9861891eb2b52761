import type { WorkflowClient } from "@joan-agents/core";
import { findingsSchema } from "@joan-agents/core/internal";
import type { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import * as z from "zod";
import { taskId } from "./reading-tools.js";
import { dataReply } from "./replies.js";

const id = taskId.describe("The task's id or key");
const reads = { readOnlyHint: true };
const writes = { readOnlyHint: false, destructiveHint: false, idempotentHint: true };

/** For a client that builds approved plans. These act as no agent, so they take no agent's lock. */
export function addBuildingTools(
  server: McpServer,
  client: WorkflowClient,
  inTurn: <T>(write: () => Promise<T>) => Promise<T>,
): void {
  server.registerTool(
    "next_task",
    {
      title: "Find the task to build",
      description:
        "Returns the handed-over task to build now: the most urgent and oldest that has sub-tasks left, no open blocker " +
        "and no pushed or merged branch. Then call get_build_brief. If the task is null, the reasons say why.",
      annotations: reads,
    },
    async () => {
      const { task = null, reasons } = await client.findNext();
      return dataReply({ task, reasons });
    },
  );

  server.registerTool(
    "get_build_brief",
    {
      title: "Get the brief to build from",
      description:
        "Returns one Markdown document with all that is needed to build a task: its criteria, the plan in dependency " +
        "order, the branch, what is ticked and what has changed since. Build only if approved is true.",
      inputSchema: { id },
      annotations: reads,
    },
    async (input) => {
      const { task, approved, requirementsChanged, markdown } = await client.brief(input.id);
      return dataReply({ markdown }, { id: task.id, approved, requirementsChanged });
    },
  );

  server.registerTool(
    "tick_subtask",
    {
      title: "Tick sub-tasks",
      description: "Ticks finished sub-tasks in the task's checklist, and changes nothing else.",
      inputSchema: {
        id,
        subtask: z
          .union([z.string().min(1), z.array(z.string())])
          .describe("Such as DEV-1, or a list of several"),
      },
      annotations: writes,
    },
    async (input) => dataReply(await inTurn(() => client.tick(input.id, input.subtask))),
  );

  server.registerTool(
    "verify_branch",
    {
      title: "Compare the branch with its plan",
      description:
        "Compares the working tree with the approved plan: planned files that are untouched, changed files that were " +
        "not planned, and test sub-tasks with no changed test. It runs no code. Criteria are unchecked unless you " +
        "judge them, and your evidence is then checked against the files.",
      inputSchema: {
        id: id.optional().describe("By default, the task whose branch is checked out"),
        base: z
          .string()
          .min(1)
          .optional()
          .describe("What the branch is to be merged into, if not the main branch"),
        criteria: findingsSchema.shape.criteria.optional(),
        concerns: findingsSchema.shape.concerns,
        post: z.boolean().default(false).describe("Comment on the task. Only if the user asked for that"),
      },
      annotations: writes,
    },
    async ({ criteria, concerns, ...options }) => {
      const verifier = criteria && { method: "mcp", verify: async () => ({ criteria, concerns }) };
      const { markdown, ...result } = await inTurn(() => client.verify({ ...options, verifier }));
      return dataReply({ summary: markdown.split("\n", 1)[0], ...result }, { ok: result.ok });
    },
  );
}
