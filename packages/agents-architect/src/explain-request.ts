import type { ExplainBrief, Repository } from "@joan-agents/core";
import { findCitationFaults } from "@joan-agents/core/internal";
import { asData, estimateTokens, renderBrief } from "@joan-agents/llm";
import * as z from "zod";
import type { LoopRequest } from "./react/orchestrator.js";

const answerSchema = z.string().trim().min(1).max(6000).describe("The answer, in Markdown");

/** A reviewer's question about a plan as a request to the loop. */
export function explainRequest(brief: ExplainBrief, repository: Repository): LoopRequest<string> {
  const { task, plan, question } = brief;
  return {
    result: answerSchema,
    query: { title: task.title, description: `${question}\n\n${plan}` },
    async opening(maxTokens) {
      const rest = [
        "# The plan",
        plan ? asData("plan", plan, { maxTokens: maxTokens * 0.4 }) : "[The plan can no longer be read.]",
        "# The question",
        asData("question", question, { maxTokens: maxTokens * 0.15 }),
      ].join("\n\n");
      return `# The task\n\n${renderBrief(brief, maxTokens - estimateTokens(rest))}\n\n${rest}`;
    },
    findFaults: (answer) => findCitationFaults(answer, repository, plan),
  };
}
