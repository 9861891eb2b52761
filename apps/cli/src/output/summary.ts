import type { AnalystCounts, ArchitectCounts, Spend, Summary } from "@joan-agents/core";
import { style } from "./style.js";
import { plural } from "./text.js";

export const dollars = (amount: number): string => `$${amount.toFixed(amount > 0 && amount < 0.1 ? 4 : 2)}`;

/** Such as `$0.42 for 3 model calls and 52,000 tokens`. */
export function describeSpend({ costUsd, calls, inputTokens, outputTokens, unpricedTokens }: Spend): string {
  const unpriced = unpricedTokens > 0 ? `, of which ${plural(unpricedTokens, "token")} had no price` : "";
  return `${dollars(costUsd)} for ${plural(calls, "model call")} and ${plural(inputTokens + outputTokens, "token")}${unpriced}`;
}

function unlessZero(counts: Record<string, number>): string[] {
  return Object.entries(counts).flatMap(([label, count]) => (count > 0 ? [`- ${label}: ${count}`] : []));
}

function unfinishedLines({ paused, skipped, deferred, failed }: AnalystCounts | ArchitectCounts): string[] {
  return unlessZero({ Paused: paused, Skipped: skipped, "Left for later": deferred, Failed: failed });
}

// Scripts written for Joan's prompt-based agents parse these lines, so even "1 tasks" keeps its wording.
function analystLines(counts: AnalystCounts): string[] {
  return [
    `- Processed: ${counts.processed} tasks`,
    `- Tagged Ready: ${counts.ready}`,
    `- Need Clarification: ${counts.needsClarification}`,
    `- Awaiting Response: ${counts.awaitingResponse}`,
    ...unlessZero({ Invalid: counts.invalid }),
    ...unfinishedLines(counts),
  ];
}

function architectLines(counts: ArchitectCounts): string[] {
  return [
    `- Plans created: ${counts.plansCreated}`,
    `- Plans approved: ${counts.plansApproved}`,
    `- Awaiting approval: ${counts.awaitingApproval}`,
    ...unlessZero({
      "Plans revised": counts.plansRevised,
      Replied: counts.replied,
      "Asked or recommended": counts.asked ?? 0,
    }),
    ...unfinishedLines(counts),
  ];
}

/** The end of a run, for a person. */
export function describeSummary(
  { ba, architect, spend, outage }: Summary,
  { loop, dryRun, stopped }: { loop?: boolean; dryRun?: boolean; stopped: boolean },
): string {
  const heading = (agent: string): string =>
    style.bold(`${agent} ${loop ? "loop" : "single pass"} complete:`);
  const retry = outage?.retryAt ? ` Try again after ${outage.retryAt}.` : "";
  const lines = [
    ...(ba ? ["", heading("BA"), ...analystLines(ba)] : []),
    ...(architect ? ["", heading("Architect"), ...architectLines(architect)] : []),
  ];
  if (spend.calls > 0) lines.push(`- Cost: ${describeSpend(spend)}`);
  if (outage) lines.push("", style.red(`The run stopped early: ${outage.message}${retry}`));
  if (stopped) lines.push("", "Stopped on request. The next run carries on from here.");
  if (dryRun) lines.push("", "This was a dry run: the board is unchanged.");
  return lines.join("\n");
}
