import type { VNode } from "preact";
import { useId, useRef } from "preact/hooks";
import { newIdempotencyKey, sendOnce, taskPath } from "../api.js";
import { InlineMarkdown } from "../components/markdown.js";
import { ErrorNote } from "../components/placeholders.js";
import { useAction } from "../hooks/use-action.js";
import type { Draft } from "../hooks/use-draft.js";
import { submitOnModifiedEnter } from "../hooks/use-shortcut.js";
import { answersOf, type Row, rowsOf, type UnsentAnswers } from "./answers.js";
import type { Screen } from "./screen.js";

interface FieldProps {
  row: Row;
  readOnly: boolean;
  onInput(answer: string): void;
}

function Field({ row: { number, text, suggestion, answer }, readOnly, onInput }: FieldProps): VNode {
  const id = useId();
  const box = useRef<HTMLTextAreaElement>(null);
  function accept(suggested: string): void {
    onInput(suggested);
    box.current?.focus();
  }
  return (
    <li value={number} class={number ? undefined : "withdrawn"}>
      <p id={id}>
        <InlineMarkdown text={text} />
      </p>
      {!number && (
        <p class="note" data-tone="question" role="status">
          This is no longer asked. Your answer is sent with the question quoted, unless you clear it.
        </p>
      )}
      {suggestion && (
        <p class="suggestion">
          <span>
            Suggested: <InlineMarkdown text={suggestion} />
          </span>
          <button
            type="button"
            class="button small"
            aria-label={`Accept suggestion ${number}`}
            disabled={readOnly || answer.trim() !== ""}
            onClick={() => accept(suggestion)}
          >
            {answer === suggestion ? "Accepted" : "Accept"}
          </button>
        </p>
      )}
      <textarea
        ref={box}
        rows={2}
        dir="auto"
        aria-label={number ? `Your answer to question ${number}` : "Your answer to an earlier question"}
        aria-describedby={id}
        placeholder="Your answer"
        readOnly={readOnly}
        value={answer}
        onInput={(event) => onInput(event.currentTarget.value)}
      />
    </li>
  );
}

/** A field for each open question, and for each unsent answer whose question has gone. */
export function AnswerForm({ screen, draft }: { screen: Screen; draft: Draft<UnsentAnswers> }): VNode | null {
  const { task, seen, proposal } = screen;
  const action = useAction();
  const form = useRef<HTMLFormElement>(null);
  const answers = draft.value?.answers ?? {};
  const rows = rowsOf(task.asked?.questions ?? [], answers);
  if (rows.length === 0 || (task.state !== "needs-answer" && !draft.value)) return null;

  function type(question: string, answer: string): void {
    const typed = Object.entries({ ...answers, [question]: answer }).filter(([, text]) => text);
    const next = { answers: Object.fromEntries(typed), idempotencyKey: newIdempotencyKey() };
    draft.set(typed.length > 0 ? next : undefined);
  }

  function submit(event: Event): void {
    event.preventDefault();
    const given = task.closed ? [] : answersOf(rows);
    if (given.length === 0 || !draft.value) return void form.current?.querySelector("textarea")?.focus();
    const { idempotencyKey } = draft.value;
    void action.run(async () => {
      await sendOnce(`${taskPath(task.id)}/answers`, { answers: given, seen, idempotencyKey });
      proposal.release();
      draft.set(undefined);
    });
  }

  return (
    <form ref={form} aria-label="Questions" onSubmit={submit} onKeyDown={submitOnModifiedEnter}>
      <ol class="questions">
        {rows.map((row) => (
          <Field
            key={row.text}
            row={row}
            readOnly={action.busy}
            onInput={(answer) => type(row.text, answer)}
          />
        ))}
      </ol>
      <ErrorNote error={action.error} />
      <div class="buttons">
        {task.closed ? (
          <p class="hint">The task was closed before you sent this.</p>
        ) : (
          <button type="submit" class={proposal.shown ? "button" : "button primary"} aria-busy={action.busy}>
            {rows.length > 1 ? "Send answers" : "Send answer"}
          </button>
        )}
      </div>
    </form>
  );
}
