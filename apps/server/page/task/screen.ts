import type { Seen } from "@joan-agents/core";
import type { TaskDetail } from "../api.js";
import { type Pinned, usePinned } from "../hooks/use-pinned.js";

export type PostedPlan = NonNullable<TaskDetail["plan"]>;
export type Proposal = NonNullable<TaskDetail["recommendation"]>;

/** A task as the person sees it, which can be behind the board. Every action is taken on this. */
export interface Screen {
  task: TaskDetail;
  plan: Pinned<PostedPlan>;
  proposal: Pinned<Proposal>;
  seen: Seen;
}

export function useScreen(task: TaskDetail): Screen {
  const plan = usePinned(task.plan);
  const proposal = usePinned(task.recommendation);
  const seen = { plan: plan.shown?.revision, asked: proposal.shown?.revision ?? task.asked?.revision };
  return { task, plan, proposal, seen };
}
