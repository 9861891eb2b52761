import type { RefObject } from "preact";
import { useEffect } from "preact/hooks";

/** Gives `fallback` the focus when the control that had it is taken off the page, as Approve is by an approval. */
export function useFocusFallback(fallback: RefObject<HTMLElement | null>): void {
  useEffect(() => {
    let last: Element | null = null;
    function remember(): void {
      last = document.activeElement;
    }
    const observer = new MutationObserver(() => {
      if (last && !last.isConnected && document.activeElement === document.body)
        fallback.current?.focus({ preventScroll: true });
    });
    observer.observe(document.body, { childList: true, subtree: true });
    addEventListener("focusin", remember);
    return () => {
      observer.disconnect();
      removeEventListener("focusin", remember);
    };
  }, [fallback]);
}
