import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { submitOnModifiedEnter } from "../hooks/use-shortcut.js";

interface Props {
  heading: string;
  /** Errors and buttons, which stay in view however small the window is. */
  footer: ComponentChildren;
  onSubmit?(): void;
  onPaste?(event: ClipboardEvent): void;
  onClose(): void;
  children: ComponentChildren;
}

/** A modal form, which is open for as long as it is drawn. */
export function Dialog({ heading, footer, onSubmit, onPaste, onClose, children }: Props): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const element = dialog.current;
    element?.showModal();
    // Only closing a dialog gives the focus back to what opened it. Removing it from the page does not.
    return () => element?.close();
  }, []);

  function submit(event: Event): void {
    event.preventDefault();
    onSubmit?.();
  }

  return (
    <dialog ref={dialog} class="dialog" aria-label={heading} onClose={onClose}>
      <form onSubmit={submit} onPaste={onPaste} onKeyDown={submitOnModifiedEnter}>
        <h2>{heading}</h2>
        <div class="dialog-body">{children}</div>
        <div class="dialog-footer">{footer}</div>
      </form>
    </dialog>
  );
}
