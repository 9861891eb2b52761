import type { Connection } from "../board/connection.js";
import type { Repository } from "../contracts/agent.js";
import type { Pushback, Verdict } from "../contracts/verdict.js";
import type { PlanDocument } from "../plan/schema.js";
import { openBlockers } from "../related/links.js";
import { handOverChange, replyChange } from "../workflow/approval-changes.js";
import { type BoardProfile, type Change, noteChange, pauseChange } from "../workflow/change.js";
import type { Drift } from "../workflow/comments.js";
import { type Answer, answerChange } from "../workflow/explain.js";
import { announceChange, finishPlan, planChange } from "../workflow/plan-changes.js";
import type { Snapshot } from "../workflow/snapshot.js";
import { startSplit } from "../workflow/split.js";
import type { Chore, Judgement } from "../workflow/step.js";
import { finishVerdict, pushbackChange, verdictChange } from "../workflow/verdict-changes.js";

/** What to post after a judgement: what the agent gave, or the reason for a pause. `method` names the judge. */
export type Decision =
  | (({ verdict: Verdict } | { plan: PlanDocument } | { pushback: Pushback } | Answer) & { method: string })
  | { pause: string };

export async function profileOf({ board, workflow, layout }: Connection): Promise<BoardProfile> {
  const documents = board.documents?.get ? "readable" : board.documents ? "write-only" : "none";
  const hasApprovalTag = (await layout.findTag(workflow.tags.planApproved)) !== undefined;
  return { workflow, limits: board.limits, documents, hasApprovalTag };
}

export async function findDrift({ subtasks, commit }: PlanDocument, repository: Repository): Promise<Drift> {
  const files = subtasks.flatMap((subtask) => subtask.files);
  const paths = [...new Set(files.map(({ path }) => path))];
  const isNew = (path: string): boolean =>
    files.some((file) => file.path === path && file.action === "create");
  const existing = await repository.listFiles();
  const changed = (commit && (await repository.changedSince(commit, paths))) || [];
  return {
    gone: paths.filter((path) => !existing.includes(path) && !isNew(path)),
    changed: paths.filter((path) => existing.includes(path) && changed.includes(path)),
  };
}

/** The writes of a step that needs no agent. */
export async function changeForChore(
  step: Chore,
  snapshot: Snapshot,
  runner: Connection & { repository?: Repository },
  profile: BoardProfile,
): Promise<Change> {
  switch (step.type) {
    case "finish":
      return (step.agent === "ba" ? finishVerdict : finishPlan)(snapshot, step.record, profile);
    case "announce":
      return announceChange(snapshot, step.plan, step.footer, profile);
    case "reply":
      return replyChange(snapshot, step.objection, profile);
    case "note":
      return noteChange(snapshot, step, profile);
    case "split":
      return startSplit(snapshot, step, profile);
    case "pause":
      return pauseChange(snapshot, step.reason, profile);
    case "hand-over": {
      const { repository } = runner;
      const drift = repository ? await findDrift(step.plan, repository) : { gone: [], changed: [] };
      const blockers = await openBlockers(runner, snapshot);
      return handOverChange(snapshot, step, { ...drift, blockers }, profile);
    }
  }
}

/** The writes that post an agent's decision. A question about a plan changes nothing, so it never pauses its task. */
export function changeForDecision(
  snapshot: Snapshot,
  step: Judgement,
  decision: Decision,
  profile: BoardProfile,
): Change {
  if ("verdict" in decision) return verdictChange(snapshot, decision.verdict, decision.method, profile);
  if ("plan" in decision) return planChange(snapshot, decision.plan, decision.method, profile);
  if ("pushback" in decision) return pushbackChange(snapshot, decision.pushback, decision.method, profile);
  if ("answer" in decision) return answerChange(snapshot, decision, profile);
  if (step.type !== "explain") return pauseChange(snapshot, decision.pause, profile);
  const answer = `That question could not be answered. ${decision.pause}`;
  return answerChange(snapshot, { question: step.question, answer, method: "rules" }, profile);
}
