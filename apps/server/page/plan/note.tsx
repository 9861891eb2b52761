import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { editReply, revisingIntent } from "../task/reply.js";
import type { Screen } from "../task/screen.js";

interface Props {
  screen: Screen;
  /** Such as `DEV-1`. */
  name: string;
  /** The Markdown that is quoted above the comment when it is sent. */
  subject: string;
}

/** A comment on one item of a plan. It waits in the reply, to be sent with the others. */
export function Note({ screen, name, subject }: Props): VNode | null {
  const [isEditing, setEditing] = useState(false);
  const box = useRef<HTMLTextAreaElement>(null);
  useLayoutEffect(() => void (isEditing && box.current?.focus()), [isEditing]);
  const notes = screen.reply.value?.notes;
  const text = notes?.[subject] ?? "";

  if (!text && !isEditing) {
    if (!revisingIntent(screen.task)) return null;
    return (
      <button
        type="button"
        class="button plain small add-note"
        aria-label={`Comment on ${name}`}
        onClick={() => setEditing(true)}
      >
        Comment
      </button>
    );
  }
  return (
    <textarea
      ref={box}
      class="item-note"
      rows={2}
      dir="auto"
      aria-label={`Your comment on ${name}`}
      placeholder="Your comments are sent together, as one request for changes."
      value={text}
      onFocus={() => setEditing(true)}
      onBlur={() => text && setEditing(false)}
      onInput={(event) => editReply(screen, { notes: { ...notes, [subject]: event.currentTarget.value } })}
    />
  );
}
