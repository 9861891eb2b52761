import type { Connection } from "../board/connection.js";
import type { Agent, Repository } from "../contracts/agent.js";
import type { PlanDocument } from "../plan/schema.js";
import { digest } from "../thread/fingerprint.js";
import { type BoardProfile, type Change, pauseChange } from "../workflow/change.js";
import type { Drift } from "../workflow/comments.js";
import {
  announceChange,
  finishPlan,
  handOverChange,
  planChange,
  replyChange,
} from "../workflow/plan-changes.js";
import type { Snapshot } from "../workflow/snapshot.js";
import { type Chore, isJudgement, type Judgement } from "../workflow/step.js";
import { finishVerdict, verdictChange } from "../workflow/verdict-changes.js";
import type { Judged } from "./checks.js";
import { deferredBy, EarlyEnd, OVER_LIMIT } from "./ending.js";
import { judge } from "./judge.js";
import type { Job } from "./runner.js";

export async function settingOf({ board, rules, layout }: Connection): Promise<BoardProfile> {
  const documents = board.documents?.get ? "readable" : board.documents ? "write-only" : "none";
  const hasApprovalTag = (await layout.findTag(rules.tags.planApproved)) !== undefined;
  return { rules, limits: board.limits, documents, hasApprovalTag };
}

async function findDrift({ subtasks, commit }: PlanDocument, repository: Repository): Promise<Drift> {
  const files = subtasks.flatMap((subtask) => subtask.files);
  const paths = [...new Set(files.map(({ path }) => path))];
  const isNew = (path: string): boolean =>
    files.some((file) => file.path === path && file.action === "create");
  const existing = new Set(await repository.listFiles());
  const changed = (commit && (await repository.changedSince(commit, paths))) || [];
  return {
    gone: paths.filter((path) => !existing.has(path) && !isNew(path)),
    changed: paths.filter((path) => existing.has(path) && changed.includes(path)),
  };
}

async function changeForChore(
  step: Chore,
  snapshot: Snapshot,
  agent: Agent,
  setting: BoardProfile,
): Promise<Change> {
  switch (step.type) {
    case "finish":
      return (step.agent === "ba" ? finishVerdict : finishPlan)(snapshot, step.record, setting);
    case "announce":
      return announceChange(snapshot, step.plan, step.footer, setting);
    case "reply":
      return replyChange(snapshot, step.objection, setting);
    case "pause":
      return pauseChange(snapshot, step.reason, setting);
    case "hand-over": {
      const drift =
        agent.role === "architect" ? await findDrift(step.plan, agent.repository) : { gone: [], changed: [] };
      return handOverChange(snapshot, step, drift, setting);
    }
  }
}

/** Asks the agent, unless it has already judged this very input and only the writing failed. */
async function judgeOnce(job: Job, snapshot: Snapshot, step: Judgement): Promise<Judged> {
  const { runner, agent, id, lease } = job;
  const { breakers, unposted, clock } = runner;
  const input = digest(
    step.type,
    snapshot.everything(),
    snapshot.record?.comment.id,
    snapshot.attachment?.content,
  );
  const earlier = unposted.get(id);
  if (earlier?.input === input) return earlier.judged;

  const outage = breakers.blocking(agent.role, clock.now());
  if (outage) throw new EarlyEnd(deferredBy(outage));
  if (runner.judgementsLeft <= 0) throw new EarlyEnd(OVER_LIMIT);
  runner.judgementsLeft--;
  const judged = await judge(runner, agent, snapshot, lease?.signal);
  unposted.set(id, { input, judged });
  breakers.succeeded(agent.role, clock.now());
  return judged;
}

/** The change that a step makes. */
export async function decide(job: Job, snapshot: Snapshot, step: Judgement | Chore): Promise<Change> {
  const { agent } = job;
  const setting = await settingOf(job.runner);
  if (!isJudgement(step)) return changeForChore(step, snapshot, agent, setting);

  const judged = await judgeOnce(job, snapshot, step);
  await job.stepAside?.();
  if ("verdict" in judged) return verdictChange(snapshot, judged.verdict, agent.method, setting);
  if ("plan" in judged) return planChange(snapshot, judged.plan, agent.method, setting);
  return pauseChange(snapshot, judged.gaveUp, setting);
}
