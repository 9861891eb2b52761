import { firstLines, type LoopLimits, ReActAgent } from "@joan-agents/agent-loop";
import type { Codebase } from "@joan-agents/codebase";
import type { Findings, Model, Verifier, VerifyBrief } from "@joan-agents/core";
import { findingsSpec, type ResultSpec, unreadCode } from "@joan-agents/core/internal";
import { asData, estimateTokens } from "@joan-agents/llm";
import verifyPrompt from "./prompts/verify.md";
import { DiffReader, fileLine } from "./tools/diff.js";

/** The options of `verifier`. */
export interface VerifierOptions {
  codebase: Codebase;
  model: Model;
  /** The team's own advice to the model, as Markdown. */
  guidance?: string;
  limits?: LoopLimits;
}

async function describe(
  { task, plan, remarks, diff }: VerifyBrief,
  reader: DiffReader,
  maxTokens: number,
): Promise<string> {
  const data = (source: string, text: string, share: number): string =>
    asData(source, text, { maxTokens: maxTokens * share });
  const agreed = [
    "# What was agreed",
    data("task", `${task.title}\n\n${task.description}`, 0.1),
    data("acceptance criteria", plan.criteria.map(({ id, text }) => `${id}: ${text}`).join("\n"), 0.4),
    data(
      "approved plan",
      [plan.overview, ...plan.subtasks.map(({ id, text }) => `${id}: ${text}`)].join("\n"),
      0.1,
    ),
    ...(remarks ? [data("what the approver added", remarks, 0.05)] : []),
  ].join("\n\n");

  const planned = new Set(plan.subtasks.flatMap(({ files }) => files.map(({ path }) => path)));
  const plannedFirst = reader
    .unread()
    .toSorted((a, b) => Number(planned.has(b.path)) - Number(planned.has(a.path)));
  const shown = await reader.pages(plannedFirst, (maxTokens - estimateTokens(agreed)) * 0.75);
  const unread = reader.unread().map(fileLine);
  const notShown = [
    ...diff.files.filter(({ kind }) => kind === "generated").map((file) => `${fileLine(file)}, generated`),
    ...(diff.outside ?? []).map((path) => `${path}: outside this project, and cannot be read`),
  ];
  const list = (lines: string[]): string =>
    asData("changed files", firstLines(lines, maxTokens * 0.04).join("\n"));
  return [
    agreed,
    "# The branch's diff",
    shown && asData("diff", shown),
    notShown.length > 0 &&
      `These changed too. Read a generated file only if a criterion is about it.\n\n${list(notShown)}`,
    unread.length === 0
      ? "That is the whole diff."
      : `${unread.length} changed files are not shown whole. Read them with read_diff. The first of them:\n\n${list(unread)}`,
  ]
    .filter(Boolean)
    .join("\n\n");
}

/** Unread code fails a branch, so a model that would pass it too early is sent back once to read the rest. */
function specWithReminder(brief: VerifyBrief, unread: () => string[]): ResultSpec<Findings> {
  const spec = findingsSpec(brief);
  let wasReminded = false;
  return {
    ...spec,
    async check(findings) {
      const checked = await spec.check(findings);
      const { length } = unreadCode(brief.diff, unread());
      const failsAnyway = findings.criteria.some(({ status }) => status === "unmet");
      if (wasReminded || failsAnyway || length === 0) return checked;
      wasReminded = true;
      const reminder = `Changed source files that you have not read to the end: ${length}. Call read_diff on "." first.`;
      return { ...checked, warnings: [...(checked.warnings ?? []), reminder] };
    },
  };
}

/** Has a model judge a branch against its criteria, for `WorkflowClient.verify`. It only reads, and runs no code. */
export function verifier(options: VerifierOptions): Verifier {
  const { model, codebase } = options;
  return {
    method: model.id,
    async verify(brief, context) {
      const reader = new DiffReader(brief.diff, codebase);
      const unread = (): string[] => reader.unread().map(({ path }) => path);
      const agent = new ReActAgent({
        ...options,
        // A commit message is the branch's own claim, and no evidence of what the code does.
        codebase: { ...codebase, history: undefined },
        prompt: verifyPrompt,
        toolboxes: [reader.tools()],
      });
      const findings = await agent.run(
        {
          spec: specWithReminder(brief, unread),
          describe: (maxTokens) => describe(brief, reader, maxTokens),
        },
        context,
      );
      return { ...findings, unread: unread() };
    },
  };
}
