import type { Codebase } from "@joan-agents/codebase";
import type { Model } from "@joan-agents/core";

/** The options of `businessAnalyst`. Only a model can read the last three. */
export interface AnalystOptions {
  /** Without one, the analyst goes by rules. A model that fails never falls back to them. */
  model?: Model;
  /** The model is shown the relevant code and can search it, so that it does not ask what the code answers. */
  codebase?: Codebase;
  /** The team's own criteria for a ready task, as Markdown text. */
  definitionOfReady?: string;
  /** Added to the prompt, as Markdown text. */
  guidance?: string;
}
