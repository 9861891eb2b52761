import type { PlanDocument } from "@joan-agents/core";

/** Ties criteria to sub-tasks: picking either lights up the other. */
export interface Focus {
  picked: string | undefined;
  /** `undefined` while nothing is picked. */
  isLit(id: string): boolean | undefined;
  toggle(id: string): void;
}

export function highlight(
  { subtasks }: PlanDocument,
  picked: string | undefined,
  pick: (id: string | undefined) => void,
): Focus {
  const lit = new Set(
    subtasks.flatMap(({ id, covers }) =>
      id === picked ? covers : covers.some((it) => it === picked) ? [id] : [],
    ),
  );
  return {
    picked,
    isLit: (id) => (picked === undefined ? undefined : id === picked || lit.has(id)),
    toggle: (id) => pick(id === picked ? undefined : id),
  };
}
