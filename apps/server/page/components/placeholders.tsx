import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { refresh } from "../api.js";

/** What fills the page when there is nothing else to show. */
export function Placeholder({ title, children }: { title: string; children: ComponentChildren }): VNode {
  return (
    <section class="placeholder">
      <h1>{title}</h1>
      {children}
    </section>
  );
}

export function Failure({ title, error }: { title: string; error: Error }): VNode {
  return (
    <Placeholder title={title}>
      <ErrorNote error={error} />
      <button type="button" class="button" onClick={refresh}>
        Try again
      </button>
    </Placeholder>
  );
}

export function Loading({ what }: { what: string }): VNode {
  return (
    <div class="loading" role="status">
      <p>Loading {what}…</p>
      <div />
      <div />
      <div />
    </div>
  );
}

/** A new error scrolls into view, because the person would otherwise think that the action succeeded. */
export function ErrorNote({ error }: { error: Error | undefined }): VNode | null {
  const note = useRef<HTMLParagraphElement>(null);
  useLayoutEffect(() => void note.current?.scrollIntoView({ block: "nearest" }), [error?.message]);
  if (!error) return null;
  return (
    <p ref={note} class="note" data-tone="problem" role="alert">
      {error.message}
    </p>
  );
}
