import { boardClient, type TeamReport } from "@joan-agents/core";
import type { Context } from "../context.js";
import { style } from "../output/style.js";
import { dollars } from "../output/summary.js";
import { duration, indent, plural, table } from "../output/text.js";
import { boardName, withBoard } from "../wiring/board.js";
import { clientOptions } from "../wiring/client.js";
import { withLedger } from "../wiring/ledger.js";
import { loadProject } from "../wiring/project.js";

function describeCost({ cost }: TeamReport): string {
  if (!cost) return "not known";
  const { totalUsd, perPlannedTaskUsd, unpricedTokens } = cost;
  if (totalUsd === 0 && unpricedTokens > 0)
    return `not known: ${plural(unpricedTokens, "token")} had no price. Set one under llm.prices.`;
  const each =
    perPlannedTaskUsd === null ? "" : `, which is ${dollars(perPlannedTaskUsd)} for each planned task`;
  const unpriced =
    unpricedTokens > 0 ? `, not counting ${plural(unpricedTokens, "token")} with no price` : "";
  return dollars(totalUsd) + each + unpriced;
}

export function describeFigures(report: TeamReport): string {
  const { tasks, questions, advice, plans, waiting } = report;
  const rows = [
    ["Tasks analysed", `${tasks.analysed}, of which ${tasks.closed} closed since`],
    ["Questions", `${questions.asked} asked, ${questions.answered} answered`],
    ["Advice to close or split", `${advice.given} given, ${advice.taken} taken`],
    [
      "Plans",
      `${plans.written} written, ${plans.approved} approved, ${plans.approvedFirstTime} of them at the first try`,
    ],
    ["Waiting for people", duration(waiting.peopleMs)],
    ["Waiting for the agents", duration(waiting.agentsMs)],
    ["Cost", describeCost(report)],
  ];
  return table(rows).join("\n");
}

function describe(report: TeamReport, where: string): string {
  const { since, coverage } = report;
  return [
    `On ${where}, ${since ? `since ${since.slice(0, 10)} (UTC)` : "for all time"}:`,
    indent(describeFigures(report)),
    style.dim(coverage.join("\n")),
  ].join("\n\n");
}

export async function report(context: Context, { since }: { since?: string }): Promise<void> {
  const project = await loadProject(context);
  const result = await withBoard(context, project, (board) =>
    withLedger(context, project, board, (ledger) =>
      boardClient({ ...clientOptions(context, project, board), ledger }).report({ since }),
    ),
  );
  const where = await boardName(project);
  context.out.result(result, () => describe(result, where));
}
