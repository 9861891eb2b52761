import { useEffect, useState } from "preact/hooks";
import { refresh } from "../api.js";
import { tabStore } from "../storage.js";
import { takeTokenFromAddress } from "../token.js";

const TASK = "#/tasks/";

export const BOARD_LINK = "#/";

export const taskLink = (id: string): string => TASK + encodeURIComponent(id);

function openTaskId(): string | undefined {
  // The link with the token replaces the address, so the tab goes back to where it was before signing in.
  if (takeTokenFromAddress(tabStore.get("route") || BOARD_LINK)) void refresh();
  tabStore.set("route", location.hash);
  if (!location.hash.startsWith(TASK)) return undefined;
  try {
    return decodeURIComponent(location.hash.slice(TASK.length)) || undefined;
  } catch {
    return undefined;
  }
}

/** The id of the task that the address names, or `undefined` for the board. */
export function useRoute(): string | undefined {
  const [id, setId] = useState(openTaskId);
  useEffect(() => {
    const follow = (): void => setId(openTaskId());
    addEventListener("hashchange", follow);
    return () => removeEventListener("hashchange", follow);
  }, []);
  return id;
}
