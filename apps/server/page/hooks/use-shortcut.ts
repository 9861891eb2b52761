import { useLayoutEffect } from "preact/hooks";

/** Runs `act` on a bare key, unless someone is typing or a dialog is open. */
export function useShortcut(key: string, act: () => void): void {
  // Not `useEffect`, which would miss a key that is pressed as soon as the page shows.
  useLayoutEffect(() => {
    function onKeyDown(event: KeyboardEvent): void {
      if (event.key !== key || event.ctrlKey || event.metaKey || event.altKey) return;
      if (event.target instanceof Element && event.target.closest("input, textarea, select, dialog")) return;
      event.preventDefault();
      act();
    }
    addEventListener("keydown", onKeyDown);
    return () => removeEventListener("keydown", onKeyDown);
  }, [key, act]);
}

/** A form's `onKeyDown`: Ctrl+Enter or Cmd+Enter sends it. */
export function submitOnModifiedEnter(event: KeyboardEvent & { currentTarget: HTMLFormElement }): void {
  if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  event.currentTarget.requestSubmit();
}
