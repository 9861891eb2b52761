import { useLayoutEffect } from "preact/hooks";

/** The scroll position of the board when the person left it, and the link that they followed. */
let place: { top: number; left: number; region?: string | null; link?: string | null } | undefined;

const columns = (): Element | null => document.querySelector(".columns");
const regionOf = (link: Element): string | null | undefined => link.closest("section")?.ariaLabel;

/** Coming back from a task, the board is scrolled as it was, and the focus is on the link that was followed. */
export function useSavedPosition(): void {
  useLayoutEffect(() => {
    history.scrollRestoration = "manual";
    scrollTo(0, place?.top ?? 0);
    columns()?.scrollTo(place?.left ?? 0, 0);
    [...document.querySelectorAll<HTMLElement>("main a")]
      .find((link) => link.getAttribute("href") === place?.link && regionOf(link) === place?.region)
      ?.focus({ preventScroll: true });

    function remember({ target }: Event): void {
      const link = target instanceof Element ? target.closest("a") : null;
      const followed = link && { link: link.getAttribute("href"), region: regionOf(link) };
      place = { ...place, top: scrollY, left: columns()?.scrollLeft ?? 0, ...followed };
    }
    const left = new AbortController();
    for (const type of ["scroll", "click"]) addEventListener(type, remember, { signal: left.signal });
    return () => left.abort();
  }, []);
}
