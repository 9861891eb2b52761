import type { Author } from "../contracts/task.js";
import type { Question } from "../contracts/verdict.js";
import { safeLine } from "../markdown/safe.js";
import { APPROVE, REVISE } from "../thread/commands.js";
import { TEXT_LIMITS } from "./limits.js";
import type { Workflow } from "./options.js";
import type { Idle } from "./step.js";

const bullets = (lines: string[]): string => lines.map((line) => `- ${safeLine(line)}`).join("\n");

/** Why an agent gives up on a task, in Markdown. */
export const PAUSE_REASONS = {
  oversized: `The task's text with its comments is over the limit of ${TEXT_LIMITS}. Move logs and other long text into attachments.`,
  rejected: "The model's provider rejected the request for this task. Rewording its text may help.",
  blocked:
    "The model's provider, or a gateway in front of it, keeps blocking this task's text. Rewording it may help.",
  timedOut:
    "The model keeps timing out on this task, though it answers others. Shorten or split the task, or raise `llm.timeoutSeconds`.",
  modelFails:
    "The model keeps failing on this task, though it answers others. Shortening or rewording it may help.",
  rounds: (count: number, questions: Question[]): string =>
    `The requirements are still not settled after ${count} ${count === 1 ? "round" : "rounds"} of questions that brought no answer. ` +
    `Please settle this in the description or a comment:\n\n${bullets(questions.map(({ text }) => text))}`,
  revisions: (count: number): string =>
    `The plan has reached its limit of ${count} ${count === 1 ? "revision" : "revisions"}. ` +
    "It may help to settle the approach in the description, or to edit the plan yourself.",
  brokenPlan: (errors: string[]): string =>
    `The approved plan cannot be handed over as it reads now:\n\n${bullets(errors)}\n\n` +
    `Fix the plan and comment \`${APPROVE}\` again, or comment \`${REVISE}\` to have it rewritten.`,
  invalidResult: (errors: string[]): string => `The result did not pass its checks:\n\n${bullets(errors)}`,
  descriptionFull: (limit: number): string =>
    `The description with the plan's sub-tasks would be over this board's limit of ${limit} characters. Shorten it.`,
  descriptionUnreadable:
    "The sub-tasks cannot be appended, because the description's Markdown would swallow them. Simplify its nesting.",
  writeRefused: (message: string): string => `The board refused a change to this task: ${safeLine(message)}`,
};

function strandedMessages({ columns, tags }: Workflow) {
  const backToReview = `take ${tags.planned} off and move it to ${columns.analyse}, where the plan is reviewed again`;
  const orAsItIs = `To go on, ${backToReview}. To leave it as it is, tag it ${tags.paused}.`;
  return {
    "ahead-of-its-column": [
      `It is in ${columns.todo}, but tagged ${tags.ready}, ${tags.planPendingApproval} or ${tags.planned}.`,
      `Move it to ${columns.analyse} to go on, or edit it and take the tag off to have it judged again.`,
    ],
    "moved-before-approval": [
      `It is in ${columns.development}, but still tagged ${tags.planPendingApproval}.`,
      `Move it back to ${columns.analyse} and comment ${APPROVE}, or take the tag off.`,
    ],
    untagged: [
      `It is in ${columns.analyse} with no workflow tag.`,
      `Move it to ${columns.todo} to have it judged, or tag it ${tags.ready} to have it planned.`,
    ],
    "pending-without-plan": [
      `It is tagged ${tags.planPendingApproval}, but no comment announces a plan.`,
      `Move it on by hand, or swap that tag for ${tags.ready} to have it planned anew.`,
    ],
    "planned-in-analyse": [
      `It is tagged ${tags.planned}, but is in ${columns.analyse} with no plan under review.`,
      `Move it to ${columns.development}, or swap ${tags.planned} for ${tags.ready} to have it planned again.`,
    ],
    "changed-since-plan": [
      `It is tagged ${tags.planned}, but its requirements changed after the plan.`,
      orAsItIs,
    ],
    "no-approver": [
      `It is tagged ${tags.planned}, but none of the approvers has approved its plan.`,
      `Have an approver comment ${APPROVE}, or ${backToReview}.`,
    ],
    "plan-not-approved": [
      `It is tagged ${tags.planned}, but its plan cannot be read or has changed since it was approved.`,
      orAsItIs,
    ],
    oversized: [
      `Its text with its comments is over the limit of ${TEXT_LIMITS}.`,
      "Move logs and other long text into attachments.",
    ],
    "newer-format": ["A newer release of joan-agents has worked on it.", "Upgrade joan-agents."],
  } satisfies Record<string, [problem: string, remedy: string]>;
}

/** A state that is a person's doing. The agents leave it, and `doctor` lists it. */
export function strandedBecause(cause: keyof ReturnType<typeof strandedMessages>, workflow: Workflow): Idle {
  const [problem, remedy] = strandedMessages(workflow)[cause];
  return { type: "stranded", problem, remedy };
}

/** The tags expect a comment by the agents, and the only one is from an account whose footers do not count. */
export function strandedByAccount({ id, name }: Author): Extract<Idle, { type: "stranded" }> {
  return {
    type: "stranded",
    problem: `The agents' comments on it were posted by ${JSON.stringify(name)}, an account that has lost its access or may not approve, so they do not count.`,
    remedy: `If the agents did write as that account, add ${JSON.stringify(id)} to \`workflow.agentAccounts\` in the config to keep their work.`,
  };
}
