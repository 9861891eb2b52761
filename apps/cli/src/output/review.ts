import type { LooseTask, RequirementsMetrics, Review } from "@joan-agents/agents-ba";
import type { Verdict } from "@joan-agents/core";
import { style } from "./style.js";
import { indent, oneLine, plural, table } from "./text.js";

type Reviews = Review<LooseTask>[];

const GROUPS = [
  { kind: "invalid", heading: "Invalid", paint: style.red },
  { kind: "unclear", heading: "Need clarification", paint: style.yellow },
  { kind: "ready", heading: "Ready", paint: style.green },
] as const;
const MAX_IDS_SHOWN = 5;

function detailsOf(verdict: Verdict): string[] {
  if (verdict.verdict === "invalid") return [oneLine(verdict.reason)];
  if (verdict.verdict === "ready") return [];
  const { kind, reason, parts = [] } = verdict.recommendation ?? {};
  const advice = reason
    ? [`Recommends ${kind}: ${oneLine(reason)}`, ...parts.map(({ title }) => `- ${oneLine(title)}`)]
    : [];
  const questions = verdict.questions.flatMap(({ text, suggestion }, at) => [
    `${at + 1}. ${oneLine(text)}`,
    ...(suggestion ? [style.dim(`   Suggested: ${oneLine(suggestion)}`)] : []),
  ]);
  return [...advice, ...questions];
}

/** The tasks that got no verdict, one line for each reason. */
export function describeFailures(reviews: Reviews): string[] {
  const byReason = new Map<string, string[]>();
  for (const { task, error } of reviews) {
    if (error === undefined) continue;
    const ids = byReason.get(error) ?? [];
    ids.push(task.id);
    byReason.set(error, ids);
  }
  return [...byReason].map(([reason, ids]) => {
    const shown = ids.slice(0, MAX_IDS_SHOWN).join(", ") + (ids.length > MAX_IDS_SHOWN ? ", …" : "");
    return `No verdict for ${plural(ids.length, "task")} (${shown}): ${oneLine(reason)}`;
  });
}

/** A backlog's verdicts, worst first, and then the counts. */
export function describeReviews(reviews: Reviews, method: string): string {
  const judged = reviews.flatMap(({ task, verdict }) => (verdict ? { task, verdict } : []));
  judged.sort((a, b) => a.verdict.score - b.verdict.score);
  const groups = GROUPS.map((group) => ({
    ...group,
    members: judged.filter(({ verdict }) => verdict.verdict === group.kind),
  }));

  const sections = groups.flatMap(({ kind, heading, paint, members }) => {
    const entries = members.map(({ task, verdict }) => {
      // Rounding down keeps 0.499 from reading as the 0.50 of a ready task.
      const score = (Math.floor(verdict.score * 100 + 1e-9) / 100).toFixed(2);
      const head = `${paint(score)}  ${style.dim(task.id)}  ${style.bold(oneLine(task.title) || "(no title)")}`;
      return [head, ...detailsOf(verdict).map((line) => indent(line, 6))].join("\n");
    });
    const body = entries.join(kind === "unclear" ? "\n\n" : "\n");
    return entries.length > 0 ? `${paint(`${heading} (${entries.length})`)}\n\n${body}` : [];
  });
  const [invalid, unclear, ready] = groups.map(({ members }) => members.length);
  const counts = `${ready} ready, ${unclear} unclear, ${invalid} invalid`;
  return [...sections, `${plural(judged.length, "task")} judged by ${method}: ${counts}.`].join("\n\n");
}

/** How well the verdicts agree with the labels. */
export function describeMetrics(metrics: RequirementsMetrics, method: string): string {
  const { ready, unready, auc, aucInterval, caught, questioned } = metrics;
  const percent = (share: number | null): string => (share === null ? "-" : `${(100 * share).toFixed(1)}%`);
  const interval = aucInterval?.map((end) => end.toFixed(2)).join(" to ");
  const rows = table([
    [
      "AUC",
      auc?.toFixed(3) ?? "-",
      interval ? `95% interval ${interval}; 0.5 is chance` : "needs both labels",
    ],
    ["Caught", percent(caught), `of ${plural(unready, "task")} labelled not ready`],
    ["Questioned", percent(questioned), `of ${plural(ready, "task")} labelled ready`],
  ]);
  return [style.bold(`${plural(ready + unready, "task")} judged by ${method}`), ...rows].join("\n");
}
