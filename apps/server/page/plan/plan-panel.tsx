import type { PlanDocument } from "@joan-agents/core";
import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import { InlineMarkdown, Markdown } from "../components/markdown.js";
import type { PostedPlan, Screen } from "../task/screen.js";
import { Changes } from "./changes.js";
import { Criteria } from "./criteria.js";
import { Graph } from "./graph.js";
import { highlight } from "./highlight.js";
import { inDependencyOrder, Subtasks } from "./subtasks.js";

function Drawn({ plan, screen }: { plan: PlanDocument; screen: Screen }): VNode {
  const [picked, setPicked] = useState<string>();
  const focus = highlight(plan, picked, setPicked);
  const subtasks = useMemo(() => inDependencyOrder(plan.subtasks), [plan]);
  return (
    <>
      {plan.changes && (
        <p class="hint">
          The architect's summary: <InlineMarkdown text={plan.changes} />
        </p>
      )}
      <Markdown text={plan.overview} />
      <Graph subtasks={subtasks} focus={focus} />
      <h3>Acceptance criteria</h3>
      <Criteria plan={plan} focus={focus} screen={screen} />
      {plan.answers && (
        <>
          <h3>Answers</h3>
          <Markdown text={plan.answers} />
        </>
      )}
      <h3>Sub-tasks</h3>
      <Subtasks screen={screen} subtasks={subtasks} focus={focus} />
      <h3>Architecture analysis</h3>
      <Markdown text={plan.analysis} />
      <h3>Execution notes</h3>
      <Markdown text={plan.notes} />
      <p class="meta branch">
        Branch <code>{plan.branch}</code>
        {plan.commit && (
          <>
            planned at <code>{plan.commit.slice(0, 10)}</code>
          </>
        )}
      </p>
    </>
  );
}

export function PlanPanel({ screen, plan }: { screen: Screen; plan: PostedPlan }): VNode {
  const { replaced, newer: superseded } = screen.plan;
  const { document, markdown, number, revision, previous, outdated } = plan;
  // What this person was reading can be several revisions back, or this revision before someone edited it.
  const wasReadingAnother = replaced?.document && replaced.number !== previous?.number;
  const [earlier, earlierNumber] = wasReadingAnother
    ? [replaced.document, replaced.number]
    : [previous, previous?.number];
  const [asDocument, setAsDocument] = useState(false);
  return (
    <section class="panel padded plan" aria-label="Plan">
      <div class="plan-top">
        <h2>
          Plan <span class="count">Revision {number}</span>{" "}
          {(outdated || superseded) && (
            <span class="badge" data-tone="question">
              Outdated
            </span>
          )}
        </h2>
        {document && (
          <button type="button" class="button small" onClick={() => setAsDocument(!asDocument)}>
            {asDocument ? "Show the overview" : "Show the document"}
          </button>
        )}
      </div>
      {!document && (
        <p class="note" data-tone="question">
          The sub-tasks of this document cannot be read, so it is shown as it stands.
        </p>
      )}
      {document && earlier && (
        <Changes
          since={earlierNumber === number ? "you opened it" : `revision ${earlierNumber}`}
          earlier={earlier}
          plan={document}
        />
      )}
      {!earlier && number > 1 && (
        <p class="hint">The board keeps too little of the revision before to compare them.</p>
      )}
      {document && !asDocument ? (
        <Drawn key={revision} screen={screen} plan={document} />
      ) : (
        <Markdown text={markdown} />
      )}
    </section>
  );
}
