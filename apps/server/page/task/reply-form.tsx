import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import { newIdempotencyKey, sendOnce, taskPath } from "../api.js";
import { ActionButton } from "../components/action-button.js";
import { ErrorNote } from "../components/placeholders.js";
import { useAction } from "../hooks/use-action.js";
import type { Draft } from "../hooks/use-draft.js";
import { submitOnModifiedEnter } from "../hooks/use-shortcut.js";
import { INTENTS, type Intent, intentsFor, type Reply } from "./intents.js";
import type { Screen } from "./screen.js";

/** The same text box is rendered in every state of the task, so that no update can remove a draft. */
export function ReplyForm({ screen, draft }: { screen: Screen; draft: Draft<Reply> }): VNode {
  const { task, seen, plan } = screen;
  const box = useRef<HTMLTextAreaElement>(null);
  const action = useAction();
  const offered = intentsFor(task);
  const reply = draft.value;
  const intent = reply?.intent ?? offered[0];
  const isOutdated =
    reply && (reply.seen.plan !== seen.plan || (seen.asked && reply.seen.asked !== seen.asked));

  function type(text: string): void {
    draft.set(text ? { intent, seen, ...reply, text, idempotencyKey: newIdempotencyKey() } : undefined);
  }

  function post(as: Intent): void {
    if (!reply?.text.trim()) return void box.current?.focus();
    const { intent: _begunAs, ...body } = reply;
    void action.run(async () => {
      const { route } = INTENTS[as];
      await sendOnce(`${taskPath(task.id)}/${route}`, body);
      if (route === "revise") plan.release();
      // Whatever was typed while it was being sent stays.
      const now = draft.latest();
      const rest = now?.text.startsWith(body.text) ? now.text.slice(body.text.length) : now?.text;
      draft.set(now && rest ? { ...now, text: rest } : undefined);
    });
  }

  function submit(event: Event): void {
    event.preventDefault();
    post(intent);
  }

  return (
    <form onSubmit={submit} onKeyDown={submitOnModifiedEnter}>
      <label>
        {INTENTS[intent].label}
        <textarea
          ref={box}
          rows={task.state === "needs-answer" ? 2 : 4}
          dir="auto"
          required
          placeholder={INTENTS[intent].hint}
          value={reply?.text ?? ""}
          onInput={(event) => type(event.currentTarget.value)}
        />
      </label>
      {isOutdated && (
        <p class="note" data-tone="question" role="status">
          You began this before{" "}
          {reply.seen.plan === seen.plan ? "these questions" : "the plan that is shown now"}.
          <button type="button" class="button small" onClick={() => draft.set({ ...reply, seen })}>
            It still applies
          </button>
        </p>
      )}
      {intent === "revise" && task.state === "handed-over" && (
        <p class="note" data-tone="question" role="status">
          The plan was approved after you began this. Asking for changes now sends the task back.
        </p>
      )}
      <ErrorNote error={action.error} />
      <div class="buttons">
        <button type="submit" class="button" aria-busy={action.busy}>
          {INTENTS[intent].button}
        </button>
        {offered
          .filter((other) => other !== intent)
          .map((other) => (
            <ActionButton key={other} meaning={other} class="plain small" onClick={() => post(other)}>
              {other === "comment" ? "Only comment" : INTENTS[other].button}
            </ActionButton>
          ))}
      </div>
    </form>
  );
}
