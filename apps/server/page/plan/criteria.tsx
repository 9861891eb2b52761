import type { PlanDocument } from "@joan-agents/core";
import type { VNode } from "preact";
import { InlineMarkdown } from "../components/markdown.js";
import type { Screen } from "../task/screen.js";
import { Chip, Chips } from "./chip.js";
import type { Focus } from "./highlight.js";
import { Note } from "./note.js";

export function Criteria({
  plan,
  focus,
  screen,
}: {
  plan: PlanDocument;
  focus: Focus;
  screen: Screen;
}): VNode {
  if (plan.criteria.length === 0) return <p class="hint">This task lists none.</p>;
  return (
    <ul class="plan-list" aria-label="Acceptance criteria">
      {plan.criteria.map(({ id, text }) => {
        const covering = plan.subtasks
          .filter(({ covers }) => covers.includes(id))
          .map((subtask) => subtask.id);
        return (
          <li key={id} data-lit={focus.isLit(id)}>
            <Chip id={id} focus={focus} />
            <div class="criterion">
              <InlineMarkdown text={text} />
              {covering.length > 0 ? (
                <Chips ids={covering} focus={focus} />
              ) : (
                <span class="badge" data-tone="problem">
                  Not covered
                </span>
              )}
            </div>
            <Note screen={screen} name={id} subject={`${id}: ${text}`} />
          </li>
        );
      })}
    </ul>
  );
}
