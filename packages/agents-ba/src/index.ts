export { businessAnalyst } from "./analyst.js";
export { type LabelledVerdict, type RequirementsMetrics, requirementsMetrics } from "./evaluation/metrics.js";
export {
  type LooseTask,
  type Review,
  type ReviewOptions,
  type Reviews,
  reviewTasks,
} from "./evaluation/review.js";
export type { AnalystOptions } from "./options.js";
