export { type LoopLimits, ReActAgent } from "./agent.js";
export { relevantCode, repositoryOverview, subjectOf } from "./context/overview.js";
export type { StepResult } from "./tool-call.js";
export { firstLines } from "./tools/listing.js";
export { defineTool, type Tool, type Toolbox, type ToolContext } from "./tools/tool.js";
