import { findPlanFaults, type Plan, type PlanBrief, planSchema, type Repository } from "@joan-agents/core";
import { asData, estimateTokens, renderBrief } from "@joan-agents/llm";
import type { LoopRequest } from "./react/orchestrator.js";

/** A task on the board as a request to the loop. Its plan is held to the checks that the runner makes. */
export function planRequest(brief: PlanBrief, repository: Repository): LoopRequest<Plan> {
  const { task, criteria, revision } = brief;
  const wanted = [task.description, ...criteria.map(({ text }) => text)];
  const feedback = revision?.feedback.map(({ text }) => text) ?? [];
  return {
    result: planSchema,
    query: { title: task.title, description: [...wanted, ...feedback].join("\n\n") },
    opening: async (maxTokens) => describe(brief, maxTokens),
    async findFaults(plan) {
      const faults = await findPlanFaults(plan, criteria, repository, { isRevision: Boolean(revision) });
      const unexplained = revision && !plan.changes;
      return unexplained
        ? [...faults, 'This is a revision, so "changes" must say what changed and why.']
        : faults;
    },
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
  const rest = sections.join("\n\n");
  return `# The task\n\n${renderBrief(brief, maxTokens - estimateTokens(rest))}\n\n${rest}`;
}
