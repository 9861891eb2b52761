export {
  defineTool,
  type LoopLimits as ArchitectLimits,
  type StepResult,
  type Tool,
  type Toolbox,
  type ToolContext,
} from "@joan-agents/agent-loop";
export { type ArchitectOptions, architect } from "./architect.js";
export { type AskOptions, type AskResult, ask } from "./ask.js";
export type { ConfirmEdit, ProposedEdit } from "./tools/editing.js";
export { type VerifierOptions, verifier } from "./verifier.js";
