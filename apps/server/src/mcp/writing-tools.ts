import type { AgentRole, Submission, WorkflowClient } from "@joan-agents/core";
import { finishSteps, planSchema, verdictSchema } from "@joan-agents/core/internal";
import type { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import type { CallToolResult } from "@modelcontextprotocol/sdk/types.js";
import * as z from "zod";
import type { McpOptions } from "./options.js";
import { taskId } from "./reading-tools.js";
import { dataReply, refusal, submissionReply } from "./replies.js";

/** The name that footers give as the judge. The protocol does not tell which model the client runs. */
const METHOD = "mcp";

const version = z.string().min(1).describe("From get_brief");
const annotations = { readOnlyHint: false, destructiveHint: false, idempotentHint: true };

export function addWritingTools(
  server: McpServer,
  client: WorkflowClient,
  options: McpOptions & Required<Pick<McpOptions, "roles" | "withLock">>,
): void {
  const { codebase: repository, roles, withLock } = options;

  async function submit(role: AgentRole, id: string, submission: Submission): Promise<CallToolResult> {
    return submissionReply(await withLock([role], () => client.submit(id, submission)));
  }

  server.registerTool(
    "submit_verdict",
    {
      title: "Submit a verdict",
      description:
        "Submits the Business Analyst's verdict on a task, or the Architect's unclear one in place of a plan. An " +
        "unclear verdict can recommend not to build the task as it stands. An accepted one is posted as a comment " +
        "that the team sees, and the task is tagged and moved. A refused one writes nothing and says what to do.",
      // A union states no type of its own, and some clients then send the argument as a string.
      inputSchema: { id: taskId, version, verdict: verdictSchema.meta({ type: "object" }) },
      annotations,
    },
    async ({ id, version, verdict }) => {
      const role = (await client.show(id))?.state === "to-plan" ? "architect" : "ba";
      if (!roles.includes(role))
        return refusal("That task waits for no verdict from an agent that is enabled.");
      return submit(role, id, { version, method: METHOD, verdict, repository });
    },
  );

  if (roles.includes("architect")) {
    server.registerTool(
      "submit_plan",
      {
        title: "Submit a plan",
        description:
          "Submits the Architect's plan for a task. It needs a DEV sub-task, must cover each acceptance " +
          "criterion, and is checked against the repository's files. An accepted plan is posted for a person to " +
          "approve. A refused one writes nothing and returns the errors to fix.",
        inputSchema: { id: taskId, version, plan: planSchema },
        annotations,
      },
      ({ id, version, plan }) => submit("architect", id, { version, method: METHOD, plan, repository }),
    );
    server.registerTool(
      "submit_answer",
      {
        title: "Answer a question about a plan",
        description:
          "Posts the Architect's one answer to an @explain-plan question, as a comment. It changes nothing else.",
        inputSchema: { id: taskId, version, answer: z.string().describe("Markdown, citing the code") },
        annotations,
      },
      ({ id, version, answer }) => submit("architect", id, { version, method: METHOD, answer, repository }),
    );
  }

  server.registerTool(
    "finish_steps",
    {
      title: "Finish steps that need no judgement",
      description:
        "Carries out what is already decided: hands over the plans that a person has approved on the board, and " +
        "finishes interrupted steps. It approves and judges nothing, and is safe to call at any time.",
      annotations,
    },
    async () => {
      const { ok, tasks, outage } = await withLock(roles, () => finishSteps({ ...options, repository }));
      const steps = tasks
        .filter(({ outcome }) => outcome !== "deferred" && !outcome.startsWith("awaiting-"))
        .map(({ id, outcome, message }) => ({ id, outcome, message }));
      return { ...dataReply({ steps, outage }), isError: !ok };
    },
  );
}
