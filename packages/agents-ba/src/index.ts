export { businessAnalyst } from "./analyst.js";
export type { AnalystOptions } from "./options.js";
