// What a reviewer should know before approving a plan, and the approval itself.
import type { VNode } from "preact";
import { taskPath } from "../api.js";
import { FileLink } from "../components/file-link.js";
import { Markdown } from "../components/markdown.js";
import { taskLink } from "../hooks/use-route.js";
import { Approval } from "./approval.js";
import { PlanButton } from "./commands.js";
import type { Screen } from "./screen.js";

/** More would push the buttons out of view. */
const MAX_UNFOLDED_CONFLICTS = 2;

function Paths({ paths }: { paths: string[] }): VNode {
  return (
    <>
      {paths.map((path) => (
        <code key={path}>
          <FileLink place={{ path }}>{path}</FileLink>
        </code>
      ))}
    </>
  );
}

function Warning({ label, paths }: { label: string; paths: string[] }): VNode | null {
  if (paths.length === 0) return null;
  return (
    <p class="note" data-tone="question">
      {label} <Paths paths={paths} />
    </p>
  );
}

/** The other open plans that change the same files. */
export function Conflicts({ screen: { task } }: { screen: Screen }): VNode {
  const notes = (task.conflicts ?? []).map(({ id, key, files }) => (
    <p key={id} class="note" data-tone="question">
      <span>
        The plan of <a href={taskLink(id)}>{key}</a> also changes
      </span>
      <Paths paths={files} />
    </p>
  ));
  if (notes.length <= MAX_UNFOLDED_CONFLICTS) return <>{notes}</>;
  return (
    <details class="note stacked" data-tone="question">
      <summary>{notes.length} other plans change some of the same files</summary>
      {notes}
    </details>
  );
}

function Remarks({ screen: { task } }: { screen: Screen }): VNode | null {
  const remarks = task.comments.filter(({ id }) => task.plan?.remarks.includes(id));
  if (remarks.length === 0) return null;
  return (
    <section class="note stacked above-approval" data-tone="review" aria-label="Written since the plan">
      {remarks.toReversed().map(({ id, author, text }) => (
        <div key={id}>
          <strong>{author.name || "Someone"}</strong> wrote since the plan:
          <Markdown text={text} />
        </div>
      ))}
    </section>
  );
}

export function PlanReview({ screen, hasUnsentText }: { screen: Screen; hasUnsentText: boolean }): VNode {
  const { task, plan, code } = screen;
  const isUnderReview = task.state === "needs-review";
  const { changed = [], gone = [] } = code.data ?? {};
  const hasCodeMoved = changed.length + gone.length > 0;
  return (
    <>
      {isUnderReview && (
        <>
          <Remarks screen={screen} />
          <Conflicts screen={screen} />
          <Warning label="Changed since the plan:" paths={changed} />
          <Warning label="Gone since the plan:" paths={gone} />
          {code.error?.status ? (
            <p class="hint">The planned files could not be checked. {code.error.message}</p>
          ) : null}
          {hasCodeMoved && !plan.newer && <PlanButton screen={screen} isMain />}
        </>
      )}
      <Approval
        path={`${taskPath(task.id)}/approve`}
        revision={isUnderReview ? plan.shown?.revision : undefined}
        label={`Approve revision ${plan.shown?.number}`}
        hasUnsentText={hasUnsentText && !plan.newer}
        isOutdated={hasCodeMoved || plan.newer || Boolean(task.plan?.outdated)}
      />
    </>
  );
}
