import {
  findPlanFaults,
  type JobContext,
  type Plan,
  type PlanBrief,
  type Pushback,
  type Repository,
} from "@joan-agents/core";
import { findProseFaults, planSchema, pushbackSchema } from "@joan-agents/core/internal";
import { asData, estimateTokens, renderBrief } from "@joan-agents/llm";
import * as z from "zod";
import type { LoopRequest } from "./react/orchestrator.js";
import { fileLine } from "./tools/diff.js";

/** A task on the board as a request to the loop. Its plan is held to the checks that the runner makes. */
export function planRequest(
  brief: PlanBrief,
  repository: Repository,
): Required<Omit<LoopRequest<Plan>, "offer">> {
  const { task, criteria, revision } = brief;
  const wanted = [task.description, ...criteria.map(({ text }) => text)];
  const feedback = revision?.feedback.map(({ text }) => text) ?? [];
  return {
    result: planSchema,
    query: { title: task.title, description: [...wanted, ...feedback].join("\n\n") },
    opening: async (maxTokens) => describe(brief, maxTokens),
    async findFaults(plan) {
      const faults = await findPlanFaults(plan, criteria, repository, { isRevision: Boolean(revision) });
      faults.push(...(await findProseFaults(plan, brief, repository)));
      const unexplained = revision && !plan.changes;
      return unexplained
        ? [...faults, 'This is a revision, so "changes" must say what changed and why.']
        : faults;
    },
  };
}

/** Not a union, whose error would not say what is wrong with either. Members of the other shape can be null. */
const planOrPushback = z.looseObject({}).transform((result, { issues }): Plan | Pushback => {
  const hasSubtasks = Array.isArray(result.subtasks) && result.subtasks.length > 0;
  const asks = result.recommendation || (!hasSubtasks && result.questions);
  const { data, error } = (asks ? pushbackSchema : planSchema).safeParse(result);
  issues.push(...((error?.issues ?? []) as z.core.$ZodRawIssue[]));
  return data ?? z.NEVER;
});
const eitherOffered = z.union([planSchema, pushbackSchema]);

/** The same request, which questions or a recommendation can answer too. */
export function planOrAskRequest(
  brief: PlanBrief,
  repository: Repository,
  context: JobContext,
): LoopRequest<Plan | Pushback> {
  const request = planRequest(brief, repository);
  return {
    ...request,
    result: planOrPushback,
    offer: eitherOffered,
    findFaults: async (result) =>
      "subtasks" in result ? request.findFaults(result) : ((await context.findFaults?.(result)) ?? []),
  };
}

function describe(brief: PlanBrief, maxTokens: number): string {
  const { criteria, assumptions, revision } = brief;
  const list = (source: string, items: string[], share: number): string =>
    items.length === 0
      ? `[No ${source}.]`
      : asData(source, items.join("\n"), { maxTokens: maxTokens * share });

  const sections = [
    "# What the plan must meet",
    list(
      "acceptance criteria",
      criteria.map(({ id, text }) => `${id}: ${text}`),
      0.2,
    ),
    list(
      "assumptions by the analyst",
      assumptions.map((text) => `- ${text}`),
      0.05,
    ),
  ];
  if (revision) {
    const feedback = revision.feedback.map(
      ({ author, trusted, text }) => `${author}${trusted ? "" : " (outside the team)"} wrote:\n${text}\n`,
    );
    sections.push(
      "# This is a revision",
      revision.requirementsChanged
        ? "The title, the description or a comment has changed since the earlier plan."
        : "The title and description are as they were for the earlier plan.",
      list("earlier plan", revision.markdown ? [revision.markdown] : [], 0.25),
      list("feedback since that plan", feedback, 0.15),
    );
  }
  if (revision?.progress) {
    const { ticked, branch } = revision.progress;
    sections.push(
      "# The work so far",
      "A plan for this task was handed over. Keep the ticked sub-tasks word for word, or they lose their ticks, and " +
        "add what must still be done or undone. The files that you read may be of another branch than the task's.",
      list(
        "ticked sub-tasks",
        ticked.map(({ id, text }) => `${id}: ${text}`),
        0.05,
      ),
      branch
        ? list("files changed on the branch, which read_diff shows", branch.files.map(fileLine), 0.05)
        : "[The branch was not found.]",
    );
  }
  const rest = sections.join("\n\n");
  // These comments repeat the criteria and the earlier plan, in words that revisions may have outdated.
  const thread = brief.thread.filter(
    ({ kind }) => kind !== "ready" && !(kind === "plan" && revision?.markdown),
  );
  return `# The task\n\n${renderBrief({ ...brief, thread }, maxTokens - estimateTokens(rest))}\n\n${rest}`;
}
