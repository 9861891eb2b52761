import type { VNode } from "preact";
import { type BoardSummary, send, taskPath } from "../api.js";
import { ActionButton } from "../components/action-button.js";
import { TaskLinks } from "../components/labels.js";
import { InlineMarkdown, Markdown } from "../components/markdown.js";
import { ErrorNote } from "../components/placeholders.js";
import { useAction } from "../hooks/use-action.js";
import { CloseButton } from "./commands.js";
import type { Proposal, Screen } from "./screen.js";

export const RECOMMENDED: Record<Proposal["kind"], { heading: string; refusal: string }> = {
  duplicate: { heading: "This looks like a duplicate", refusal: "No, it differs" },
  done: { heading: "This looks already done", refusal: "No, it is still needed" },
  "no-work": { heading: "There seems to be nothing to build", refusal: "No, there is work to do" },
  split: { heading: "This looks too big for one task", refusal: "No, keep it as one task" },
};

export function Evidence({ proposal }: { proposal: Proposal }): VNode {
  return (
    <>
      <Markdown text={proposal.reason} />
      <TaskLinks label="See" keys={proposal.tasks} />
    </>
  );
}

export function RecommendationButtons({
  screen,
  board,
  kind,
}: {
  screen: Screen;
  board: BoardSummary;
  kind: Proposal["kind"];
}): VNode {
  const { task, seen } = screen;
  const action = useAction();
  const { refusal } = RECOMMENDED[kind];
  const refuse = (): Promise<void> =>
    action.run(() => send(`${taskPath(task.id)}/comments`, { text: `${refusal}.`, seen }));
  return (
    <>
      <div class="buttons">
        {kind !== "split" && board.can.close && <CloseButton task={task} label="Agree and close" />}
        <ActionButton meaning={`${seen.asked}`} busy={action.busy} onClick={refuse}>
          {refusal}
        </ActionButton>
      </div>
      <ErrorNote error={action.error} />
    </>
  );
}

export function SplitPanel({ parts }: Pick<Proposal, "parts">): VNode {
  return (
    <section class="panel padded" aria-label="Proposed split">
      <h2>
        Proposed split <span class="count">{parts.length} tasks</span>
      </h2>
      <ol class="parts">
        {parts.map(({ title, description, dependsOn }, at) => (
          <li key={at}>
            <h3>
              <InlineMarkdown text={title} />
            </h3>
            <Markdown text={description} />
            {dependsOn.length > 0 && <p class="meta">after part {dependsOn.join(", ")}</p>}
          </li>
        ))}
      </ol>
    </section>
  );
}
