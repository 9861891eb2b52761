export { type ArchitectOptions, architect } from "./architect.js";
export { type AskOptions, type AskResult, ask } from "./ask.js";
export type { ArchitectLimits } from "./react/agent.js";
export type { StepResult } from "./react/tool-call.js";
export type { ConfirmEdit, ProposedEdit } from "./tools/editing.js";
export { defineTool, type Tool, type Toolbox, type ToolContext } from "./tools/tool.js";
export { type VerifierOptions, verifier } from "./verifier.js";
