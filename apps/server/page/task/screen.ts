import type { CodeStatus, RelatedTask, Seen } from "@joan-agents/core";
import { useMemo } from "preact/hooks";
import { type AttachmentSummary, type TaskDetail, taskPath } from "../api.js";
import { type Draft, keyFor, useDraft } from "../hooks/use-draft.js";
import { type Live, useLive } from "../hooks/use-live.js";
import { type Pinned, usePinned } from "../hooks/use-pinned.js";
import type { Reply } from "./reply.js";

export type PostedPlan = NonNullable<TaskDetail["plan"]>;
export type Proposal = NonNullable<TaskDetail["recommendation"]>;

/** A task as the person sees it, which can be behind the board. Every action is taken on this. */
export interface Screen {
  task: TaskDetail;
  plan: Pinned<PostedPlan>;
  proposal: Pinned<Proposal>;
  seen: Seen;
  reply: Draft<Reply>;
  related: Live<RelatedTask[]>;
  attachments: Live<AttachmentSummary[]>;
  code: Live<CodeStatus>;
  /** The repository's files that the task's texts name, by the text that names each. */
  cited: Map<string, string>;
}

export function useScreen(task: TaskDetail): Screen {
  const plan = usePinned(task.plan);
  const proposal = usePinned(task.recommendation);
  const code = useLive<CodeStatus>(`${taskPath(task.id)}/code`);
  return {
    task,
    plan,
    proposal,
    seen: { plan: plan.shown?.revision, asked: proposal.shown?.revision ?? task.asked?.revision },
    reply: useDraft(keyFor("reply", task)),
    related: useLive(`${taskPath(task.id)}/related`),
    attachments: useLive(`${taskPath(task.id)}/attachments`),
    code,
    cited: useMemo(() => new Map(Object.entries(code.data?.cited ?? {})), [code.data]),
  };
}
