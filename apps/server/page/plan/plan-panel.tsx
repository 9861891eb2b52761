import type { PlanDocument } from "@joan-agents/core";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { InlineMarkdown, Markdown } from "../components/markdown.js";
import { Criteria } from "./criteria.js";
import { Graph } from "./graph.js";
import { highlight } from "./highlight.js";
import { Subtasks } from "./subtasks.js";
import type { PostedPlan } from "./use-shown-plan.js";

function Drawn({ plan }: { plan: PlanDocument }): VNode {
  const [picked, setPicked] = useState<string>();
  const focus = highlight(plan, picked, setPicked);
  return (
    <>
      {plan.changes && (
        <p class="note" data-tone="review">
          <span>
            <strong>What changed:</strong> <InlineMarkdown text={plan.changes} />
          </span>
        </p>
      )}
      <Markdown text={plan.overview} />
      <Graph subtasks={plan.subtasks} focus={focus} />
      <h3>Acceptance criteria</h3>
      <Criteria plan={plan} focus={focus} />
      <h3>Sub-tasks</h3>
      <Subtasks subtasks={plan.subtasks} focus={focus} />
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

export function PlanPanel({ plan: { document, markdown, number, revision } }: { plan: PostedPlan }): VNode {
  const [asDocument, setAsDocument] = useState(false);
  return (
    <section class="panel padded plan" aria-label="Plan">
      <div class="plan-top">
        <h2>
          Plan <span class="count">Revision {number}</span>
        </h2>
        {document && (
          <button type="button" class="button small" onClick={() => setAsDocument(!asDocument)}>
            {asDocument ? "Show as a graph" : "Show the document"}
          </button>
        )}
      </div>
      {!document && (
        <p class="note" data-tone="question">
          The sub-tasks of this document cannot be read, so it is shown as it stands.
        </p>
      )}
      {document && !asDocument ? <Drawn key={revision} plan={document} /> : <Markdown text={markdown} />}
    </section>
  );
}
