import { useEffect, useState } from "preact/hooks";
import { refresh } from "../api.js";
import { tabStore } from "../storage.js";
import { takeTokenFromAddress } from "../token.js";

const TASK = "#/tasks/";

export const BOARD_LINK = "#/";

export const REPORT_LINK = "#/report";

export const taskLink = (id: string): string => TASK + encodeURIComponent(id);

/** The id of the task that a link names, if it names one. */
export function taskIdIn(link: string): string | undefined {
  try {
    return (link.startsWith(TASK) && decodeURIComponent(link.slice(TASK.length))) || undefined;
  } catch {
    return undefined;
  }
}

function currentLink(): string {
  // The link with the token replaces the address, so the tab goes back to where it was before signing in.
  if (takeTokenFromAddress(tabStore.get("route") || BOARD_LINK)) void refresh();
  tabStore.set("route", location.hash);
  return location.hash;
}

/** The link that is open. */
export function useRoute(): string {
  const [link, setLink] = useState(currentLink);
  useEffect(() => {
    const follow = (): void => setLink(currentLink());
    addEventListener("hashchange", follow);
    return () => removeEventListener("hashchange", follow);
  }, []);
  return link;
}
