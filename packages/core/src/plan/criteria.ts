import { type Criterion, MAX_CRITERIA } from "./schema.js";

/** The criteria for a `PlanBrief`, each with its id. Any beyond `MAX_CRITERIA` are left out. */
export function numberCriteria(texts: readonly string[]): Criterion[] {
  return texts.slice(0, MAX_CRITERIA).map((text, index) => ({ id: `AC-${index + 1}`, text }));
}
