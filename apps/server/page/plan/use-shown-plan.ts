import { useRef, useState } from "preact/hooks";
import type { TaskDetail } from "../api.js";

export type PostedPlan = NonNullable<TaskDetail["plan"]>;

export interface ShownPlan {
  plan: PostedPlan | undefined;
  /** Whether the board holds another revision than the one on screen. */
  newer: boolean;
  /** Lets the next revision replace this one, as the reader asked for it. */
  release(): void;
}

/** Holds the plan still while it is read. A revision that slid in just before a click would be approved unseen. */
export function useShownPlan(latest: PostedPlan | undefined): ShownPlan {
  const shown = useRef(latest);
  const [replaceable, setReplaceable] = useState<string>();

  const current = shown.current;
  if (!current || !latest || current.revision === replaceable || current.revision === latest.revision) {
    shown.current = latest;
  }
  const plan = shown.current;
  return { plan, newer: plan !== latest, release: () => setReplaceable(plan?.revision) };
}
