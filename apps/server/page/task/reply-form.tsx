import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import { newIdempotencyKey, sendOnce, taskPath } from "../api.js";
import { ActionButton } from "../components/action-button.js";
import { InlineMarkdown } from "../components/markdown.js";
import { ErrorNote } from "../components/placeholders.js";
import { useAction } from "../hooks/use-action.js";
import { submitOnModifiedEnter } from "../hooks/use-shortcut.js";
import { FilePicker, useUploads } from "./file-picker.js";
import { choicesFor, editReply, INTENTS, type Intent, intentsFor, withNotes } from "./reply.js";
import type { Screen } from "./screen.js";

/** The comments on single items. They stay here even when a new revision no longer has their item. */
function Notes({ screen }: { screen: Screen }): VNode | null {
  const notes = screen.reply.value?.notes ?? {};
  if (Object.keys(notes).length === 0) return null;
  return (
    <ul class="notes" aria-label="Your comments on the plan">
      {Object.entries(notes).map(([subject, text]) => (
        <li key={subject}>
          <InlineMarkdown text={subject} />
          <button
            type="button"
            class="button plain small"
            onClick={() => editReply(screen, { notes: { ...notes, [subject]: "" } })}
          >
            Remove
          </button>
          <p dir="auto">{text}</p>
        </li>
      ))}
    </ul>
  );
}

/** Says when sending would do something else than the person may expect. */
function Cautions({ screen: { task, seen, reply: draft }, main }: { screen: Screen; main: Intent }): VNode {
  const reply = draft.value;
  const isOutdated =
    reply && (reply.seen.plan !== seen.plan || (seen.asked && reply.seen.asked !== seen.asked));
  return (
    <>
      {isOutdated && (
        <p class="note" data-tone="question" role="status">
          You began this before{" "}
          {reply.seen.plan === seen.plan ? "these questions" : "the plan that is shown now"}.
          <button type="button" class="button small" onClick={() => draft.set({ ...reply, seen })}>
            It still applies
          </button>
        </p>
      )}
      {main === "revise" && task.state === "handed-over" && (
        <p class="note" data-tone="question" role="status">
          The plan was approved after you began this. Asking for changes now sends the task back.
        </p>
      )}
      {main === "command" && (
        <p class="hint" role="status">
          This holds a command. If you send it as written, the agents act on that command, or reply if it is
          unclear.
        </p>
      )}
      {task.plan?.questionsLeft === 0 && (
        <p class="hint">The architect takes no more questions about this revision.</p>
      )}
    </>
  );
}

/** The same text box is rendered in every state of the task, so that no update can remove a draft. */
export function ReplyForm({ screen, canAttach }: { screen: Screen; canAttach: boolean }): VNode {
  const { task, plan, reply } = screen;
  const box = useRef<HTMLTextAreaElement>(null);
  const action = useAction();
  const uploads = useUploads(`reply ${task.id}`, canAttach, () => editReply(screen, {}));
  const [main, ...others] = choicesFor(task, reply.value);
  const { label, hint } = INTENTS[main === "command" ? (reply.value?.intent ?? intentsFor(task)[0]) : main];

  function post(intent: Intent): void {
    const { route } = INTENTS[intent];
    const { text: typed = "", seen = screen.seen, idempotencyKey = newIdempotencyKey() } = reply.value ?? {};
    const notes = (route === "revise" && reply.value?.notes) || {};
    const names = route === "comments" ? uploads.files.map(({ name }) => name).join(", ") : "";
    const text = withNotes(typed, notes) || (names && `Attached: ${names}`);
    if (!text) return void box.current?.focus();
    void action.run(async () => {
      await sendOnce(`${taskPath(task.id)}/${route}`, {
        text,
        seen,
        idempotencyKey,
        files: await uploads.encode(),
      });
      if (route === "revise") plan.release();
      uploads.forget(uploads.files);
      // Whatever was typed while it was being sent stays.
      const { text: now = "", notes: notesNow = {} } = reply.latest() ?? {};
      editReply(screen, {
        text: now.startsWith(typed) ? now.slice(typed.length) : now,
        notes: Object.fromEntries(
          Object.entries(notesNow).filter(([subject, note]) => note !== notes[subject]),
        ),
      });
    });
  }

  function submit(event: Event): void {
    event.preventDefault();
    post(main);
  }

  return (
    <form onSubmit={submit} onKeyDown={submitOnModifiedEnter} onPaste={uploads.onPaste}>
      <label>
        {label}
        <textarea
          ref={box}
          rows={task.state === "needs-answer" ? 2 : 3}
          dir="auto"
          placeholder={hint}
          value={reply.value?.text ?? ""}
          onInput={(event) => editReply(screen, { text: event.currentTarget.value })}
        />
      </label>
      <Notes screen={screen} />
      {canAttach && <FilePicker uploads={uploads} />}
      <Cautions screen={screen} main={main} />
      <ErrorNote error={action.error} />
      <div class="buttons">
        <button type="submit" class="button" aria-busy={action.busy}>
          {INTENTS[main].button}
        </button>
        {others.map((other) => (
          <ActionButton key={other} meaning={other} class="plain small" onClick={() => post(other)}>
            {other === "comment" ? "Only comment" : INTENTS[other].button}
          </ActionButton>
        ))}
      </div>
    </form>
  );
}
