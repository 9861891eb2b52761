import type { Analyst } from "@joan-agents/core";
import { askModel } from "./model/ask.js";
import type { AnalystOptions } from "./options.js";
import { judge } from "./rules/judge.js";

/** The Business Analyst: judges whether a task says enough to be planned, with a model or by rules. */
export function businessAnalyst(options: AnalystOptions = {}): Analyst {
  const { model } = options;
  if (model) {
    return {
      role: "ba",
      method: model.id,
      repository: options.codebase,
      analyse: (brief, context) => askModel(model, options, brief, context),
    };
  }

  let mustWarn = Boolean(options.definitionOfReady?.trim() || options.guidance?.trim());
  return {
    role: "ba",
    method: "rules",
    async analyse(brief, { warn }) {
      if (mustWarn && warn) {
        mustWarn = false;
        warn(
          "The Business Analyst goes by rules, which cannot read a definition of ready or guidance. Configure a model to apply them.",
        );
      }
      return judge(brief);
    },
  };
}
