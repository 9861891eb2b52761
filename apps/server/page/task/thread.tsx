import type { CommentView } from "@joan-agents/core";
import type { VNode } from "preact";
import { Files, NO_FILES } from "../components/file-link.js";
import { Markdown } from "../components/markdown.js";
import { Ago } from "../components/time.js";
import type { Tone } from "../states.js";
import { Attachments } from "./attachments.js";
import type { Screen } from "./screen.js";
import { waitingReason } from "./waiting-reason.js";

const AGENT_NAMES = { ba: "Business Analyst", architect: "Architect" };

const KINDS: Partial<Record<CommentView["kind"], { did: string; tone: Tone }>> = {
  questions: { did: "asked", tone: "question" },
  ready: { did: "marked it ready", tone: "done" },
  invalid: { did: "marked it invalid", tone: "problem" },
  plan: { did: "posted a part of a plan", tone: "review" },
  reply: { did: "replied", tone: "review" },
  closing: { did: "handed it over", tone: "done" },
  pause: { did: "paused it", tone: "quiet" },
};

/** Advice about tags and commands is left out, because this page has buttons for those. */
export function CommentText({ comment: { text, reason, isCheck } }: { comment: CommentView }): VNode {
  const markdown = <Markdown text={reason ?? text} />;
  // A check cites lines of the task's branch, which are not the lines that a link would open.
  return isCheck ? <Files.Provider value={NO_FILES}>{markdown}</Files.Provider> : markdown;
}

function Comment({
  screen,
  comment,
  folded,
}: {
  screen: Screen;
  comment: CommentView;
  folded: boolean;
}): VNode {
  const { id, kind, agent, author, createdAt, planNumber } = comment;
  const name = agent ? AGENT_NAMES[agent] : author.name || "Someone";
  return (
    <li class="comment" data-tone={KINDS[kind]?.tone ?? "quiet"}>
      <span class={agent ? "avatar agent" : "avatar"} aria-hidden="true">
        {agent ? name.replace(/[^A-Z]/g, "") : [...name][0]}
      </span>
      <div>
        <p class="meta">
          <strong>{name}</strong>
          {planNumber ? `posted revision ${planNumber} of the plan` : KINDS[kind]?.did}
          {kind === "bot" && <span class="tag">bot</span>}
          {!author.trusted && <span class="tag">not a member</span>}
          <Ago time={createdAt} />
        </p>
        {folded ? (
          <details>
            <summary>Show the comment</summary>
            <CommentText comment={comment} />
          </details>
        ) : (
          <CommentText comment={comment} />
        )}
        <Attachments screen={screen} commentId={id} />
      </div>
    </li>
  );
}

/** Plans, and the comment that the next step quotes, are folded, as the page shows them elsewhere. */
export function Thread({ screen }: { screen: Screen }): VNode {
  const { comments } = screen.task;
  const quoted = waitingReason(screen.task);
  return (
    <section class="panel padded" aria-label="Thread">
      <h2>
        Thread <span class="count">{comments.length}</span>
      </h2>
      {comments.length === 0 && <p class="hint">No comments yet.</p>}
      <ol class="thread">
        {comments.map((comment) => (
          <Comment
            key={comment.id}
            screen={screen}
            comment={comment}
            folded={comment.kind === "plan" || comment === quoted}
          />
        ))}
      </ol>
    </section>
  );
}
