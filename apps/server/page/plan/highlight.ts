import type { PlanDocument } from "@joan-agents/core";

/** Ties criteria to sub-tasks: picking either lights up the other. A sub-task also lights up its neighbours. */
export interface Focus {
  picked: string | undefined;
  /** `undefined` while nothing is picked. */
  isLit(id: string): boolean | undefined;
  isEdgeLit(from: string, to: string): boolean | undefined;
  toggle(id: string): void;
}

export function highlight(
  { subtasks }: PlanDocument,
  picked: string | undefined,
  pick: (id: string | undefined) => void,
): Focus {
  const lit = new Set(
    subtasks.flatMap(({ id, covers, dependsOn }) => {
      const ties = [...covers, ...dependsOn];
      return id === picked ? [id, ...ties] : ties.some((it) => it === picked) ? [id] : [];
    }),
  );
  const isSubtask = subtasks.some(({ id }) => id === picked);
  const ifPicked = (isLit: boolean): boolean | undefined => (picked === undefined ? undefined : isLit);
  return {
    picked,
    isLit: (id) => ifPicked(id === picked || lit.has(id)),
    isEdgeLit: (from, to) =>
      ifPicked(isSubtask ? from === picked || to === picked : lit.has(from) && lit.has(to)),
    toggle: (id) => pick(id === picked ? undefined : id),
  };
}
