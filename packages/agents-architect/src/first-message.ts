// What the Architect's first message says about the task.
import type { ExplainBrief, PlanBrief } from "@joan-agents/core";
import { asData, estimateTokens, renderBrief } from "@joan-agents/llm";
import { fileLine } from "./tools/diff.js";

export function describeQuestion(brief: ExplainBrief, maxTokens: number): string {
  const { plan, question } = brief;
  const rest = [
    "# The plan",
    plan ? asData("plan", plan, { maxTokens: maxTokens * 0.4 }) : "[The plan can no longer be read.]",
    "# The question",
    asData("question", question, { maxTokens: maxTokens * 0.15 }),
  ].join("\n\n");
  return `# The task\n\n${renderBrief(brief, maxTokens - estimateTokens(rest))}\n\n${rest}`;
}

export function describePlanning(brief: PlanBrief, maxTokens: number): string {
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
  if (brief.openPlans?.length) {
    sections.push(
      "# Other open plans",
      "The plans of these tasks change files that you may be about to change, and are not merged yet. Do not repeat " +
        "their work. Where your plan changes one of these files too, say in its notes what the builder must watch for.",
      list(
        "open plans",
        brief.openPlans.map(({ key, title, files }) => `${key} (${title}): ${files.join(", ")}`),
        0.05,
      ),
    );
  }
  const rest = sections.join("\n\n");
  // These comments repeat the criteria and the earlier plan, in words that revisions may have outdated.
  const thread = brief.thread.filter(
    ({ kind }) => kind !== "ready" && !(kind === "plan" && revision?.markdown),
  );
  return `# The task\n\n${renderBrief({ ...brief, thread }, maxTokens - estimateTokens(rest))}\n\n${rest}`;
}
