import type { TaskPhase } from "@joan-agents/core";
import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import { type BoardSummary, type TaskDetail, taskPath } from "../api.js";
import { TaskLinks } from "../components/labels.js";
import { Markdown } from "../components/markdown.js";
import { Ago } from "../components/time.js";
import { keyFor, useDraft } from "../hooks/use-draft.js";
import { useFocusFallback } from "../hooks/use-focus-fallback.js";
import type { Pinned } from "../hooks/use-pinned.js";
import { BUILD_STATES, badgeOf } from "../states.js";
import { AnswerForm } from "./answer-form.js";
import type { UnsentAnswers } from "./answers.js";
import { Approval } from "./approval.js";
import { BUILD_GUIDE, Build } from "./build.js";
import { PlanReview } from "./plan-review.js";
import { Progress } from "./progress.js";
import { Evidence, RECOMMENDED, RecommendationButtons } from "./recommendation.js";
import { isOpenBlocker } from "./related.js";
import { ReplyForm } from "./reply-form.js";
import type { Screen } from "./screen.js";
import { waitingReason } from "./waiting-reason.js";

interface Guide {
  heading: string;
  text?: string;
}

const GUIDE: Record<TaskPhase, Guide> = {
  "needs-answer": { heading: "Answer the questions", text: "Reply here, or edit the description." },
  "needs-review": {
    heading: "Review the plan",
    text: "Approve it to hand it over to development, or say what to change.",
  },
  paused: { heading: "Paused", text: "The agents leave this task alone until you resume it." },
  invalid: { heading: "This task cannot be understood", text: "Edit it, and the analyst will look again." },
  stranded: { heading: "No agent will pick this up", text: "Edit changes its column and its tags." },
  "to-analyse": { heading: "With the analyst", text: "It checks that the requirements are complete." },
  "to-plan": { heading: "With the architect", text: "A plan for you to review comes next." },
  "to-finish": { heading: "With the agents", text: "They have a step to finish." },
  "handed-over": { heading: BUILD_STATES.ready.label, text: BUILD_GUIDE.ready },
  outside: { heading: "Outside the workflow", text: "The agents do not act on this task." },
};

function guideFor({ state, failure, closed, splitInto, build }: TaskDetail): Guide {
  if (closed) return { heading: "Closed" };
  if (build) return { heading: BUILD_STATES[build.state].label, text: BUILD_GUIDE[build.state] };
  if (splitInto)
    return { heading: "Split into parts", text: "The agents work on the parts, and leave this task." };
  return failure && state.startsWith("to-")
    ? { heading: `${GUIDE[state].heading}, and held up` }
    : GUIDE[state];
}

function Changed({ what, pinned }: { what: string; pinned: Pinned<unknown> }): VNode | null {
  if (!pinned.newer) return null;
  return (
    <p class="note" data-tone="question" role="status">
      The {what} changed while you were reading it.
      <button type="button" class="button small primary" onClick={pinned.release}>
        Show the latest
      </button>
    </p>
  );
}

/** What the task needs from a person, and why. */
export function NextStep({ screen, board }: { screen: Screen; board: BoardSummary }): VNode {
  const { task, plan, proposal, reply, related } = screen;
  const answers = useDraft<UnsentAnswers>(keyFor("answers", task));
  const heading = useRef<HTMLHeadingElement>(null);
  useFocusFallback(heading);

  const recommended = task.state === "needs-answer" ? proposal.shown : undefined;
  const guide: Guide = recommended ? RECOMMENDED[recommended.kind] : guideFor(task);
  const reason = waitingReason(task);
  const why = reason?.questions?.length
    ? ""
    : (reason?.reason ?? reason?.text ?? [task.problem, task.remedy].filter(Boolean).join("\n\n"));
  const hasUnsentText = reply.value !== undefined;
  const blockers = task.build?.blockers ?? related.data?.filter(isOpenBlocker) ?? [];
  const isHandedOver = task.state === "handed-over";
  const explanation = why && (
    <div class={task.plan ? "above-approval" : undefined}>
      <Markdown text={why} />
    </div>
  );

  return (
    <section class="panel padded next-step" aria-label="Next step" data-tone={badgeOf(task).tone}>
      <h2 ref={heading} tabIndex={-1} aria-live="polite">
        {guide.heading}
      </h2>
      {/* A board does not say who paused a task, so after a restart this reason can belong to an earlier pause. */}
      {task.state === "paused" && reason && (
        <p class="hint">
          The agents wrote this <Ago time={reason.createdAt} />:
        </p>
      )}
      {!isHandedOver && explanation}
      {task.pauseCause && (
        <p class="note" data-tone="problem">
          {task.pauseCause}
        </p>
      )}
      {guide.text && (!(reason && why) || reason.reason) && <p class="hint">{guide.text}</p>}
      {recommended && <Evidence proposal={recommended} />}
      <TaskLinks label="The parts:" keys={task.splitInto ?? []} />
      {task.plan?.outdated && (
        <p class="note" data-tone="question" role="status">
          Revision {task.plan.number} is outdated. {task.plan.outdated}
        </p>
      )}
      {task.hasQuestion && <p class="hint">A question about the plan waits for the architect.</p>}
      <TaskLinks label="Blocked by" tone="problem" keys={blockers.map(({ key }) => key)} />
      <Progress task={task} />
      <Changed what="plan" pinned={plan} />
      <Changed what="recommendation" pinned={proposal} />
      <PlanReview screen={screen} hasUnsentText={hasUnsentText} />
      <Approval
        path={`${taskPath(task.id)}/approve-split`}
        revision={recommended?.kind === "split" ? recommended.revision : undefined}
        label={`Approve the split into ${recommended?.parts.length} tasks`}
        hasUnsentText={hasUnsentText || Boolean(answers.value)}
        isOutdated={proposal.newer}
      />
      {recommended && <RecommendationButtons screen={screen} board={board} kind={recommended.kind} />}
      {isHandedOver && <Build screen={screen} />}
      {isHandedOver && explanation}
      <AnswerForm screen={screen} draft={answers} />
      <ReplyForm screen={screen} canAttach={board.can.attach} />
    </section>
  );
}
