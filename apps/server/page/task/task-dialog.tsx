import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { ErrorNote } from "../components/placeholders.js";
import type { Action } from "../hooks/use-action.js";
import { submitOnModifiedEnter } from "../hooks/use-shortcut.js";

interface Texts {
  title: string;
  description: string;
}

interface Props<T extends Texts> {
  heading: string;
  submitLabel: string;
  draft: T;
  action: Action;
  /** `undefined` discards the draft. Escape only closes the dialog, and keeps it. */
  onDraft(draft: T | undefined): void;
  onSave(): Promise<void>;
  onClose(): void;
  children: ComponentChildren;
}

export function TaskDialog<T extends Texts>(props: Props<T>): VNode {
  const { draft, action, onDraft } = props;
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);

  function finish(): void {
    onDraft(undefined);
    dialog.current?.close();
  }

  function submit(event: Event): void {
    event.preventDefault();
    void action.run(() => props.onSave().then(finish));
  }

  return (
    <dialog ref={dialog} class="dialog" aria-label={props.heading} onClose={props.onClose}>
      <form onSubmit={submit} onKeyDown={submitOnModifiedEnter}>
        <h2>{props.heading}</h2>
        <label>
          Title
          <input
            required
            dir="auto"
            readOnly={action.busy}
            value={draft.title}
            onInput={(event) => onDraft({ ...draft, title: event.currentTarget.value })}
          />
        </label>
        <label>
          Description
          <textarea
            rows={10}
            dir="auto"
            readOnly={action.busy}
            placeholder="Who needs what, and how will you know that it is done? Markdown works."
            value={draft.description}
            onInput={(event) => onDraft({ ...draft, description: event.currentTarget.value })}
          />
        </label>
        {props.children}
        <ErrorNote error={action.error} />
        <div class="buttons end">
          <button type="button" class="button" onClick={finish}>
            Discard
          </button>
          <button type="submit" class="button primary" aria-busy={action.busy}>
            {props.submitLabel}
          </button>
        </div>
      </form>
    </dialog>
  );
}

interface ChoiceProps {
  label: string;
  options: string[];
  value: string;
  onChange(value: string): void;
}

export function Choice({ label, options, value, onChange }: ChoiceProps): VNode {
  return (
    <label class="choice">
      {label}
      <select value={value} onChange={(event) => onChange(event.currentTarget.value)}>
        {options.map((option) => (
          <option key={option}>{option}</option>
        ))}
      </select>
    </label>
  );
}
