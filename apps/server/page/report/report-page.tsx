import type { TeamReport } from "@joan-agents/core";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { TaskSummary } from "../api.js";
import { PageHeading } from "../components/heading.js";
import { InlineMarkdown } from "../components/markdown.js";
import { ErrorNote, Loading } from "../components/placeholders.js";
import { duration } from "../components/time.js";
import { useRead } from "../hooks/use-live.js";
import { BOARD_LINK, taskLink } from "../hooks/use-route.js";
import { useShortcut } from "../hooks/use-shortcut.js";
import { BUILD_STATES } from "../states.js";
import { type Bar, Bars } from "./bars.js";
import { Weeks } from "./weeks.js";

const PERIODS = { 7: "The last 7 days", 30: "The last 30 days", 90: "The last 90 days", all: "All time" };
const DEAREST_TASKS = 5;

const dollars = (amount: number): string => `$${amount.toFixed(amount > 0 && amount < 0.01 ? 4 : 2)}`;

function Figure({ value, label }: { value: string | number; label: string }): VNode {
  return (
    <li class="panel">
      <strong>{value}</strong> {label}
    </li>
  );
}

function Cost({ totalUsd, perPlannedTaskUsd, unpricedTokens }: NonNullable<TeamReport["cost"]>): VNode {
  const tokens = `${unpricedTokens.toLocaleString("en")} tokens`;
  if (totalUsd === 0 && unpricedTokens > 0)
    return <Figure value={tokens} label="were used, by a model that has no price" />;
  const each = perPlannedTaskUsd === null ? "" : `, or ${dollars(perPlannedTaskUsd)} for each planned task`;
  const unpriced = unpricedTokens > 0 ? `, not counting ${tokens} with no price` : "";
  return <Figure value={dollars(totalUsd)} label={`was spent${each}${unpriced}`} />;
}

function Charts({ report, tasks: open }: { report: TeamReport; tasks: TaskSummary[] }): VNode {
  const { tasks, questions, advice, plans, waiting, cost, weeks, coverage } = report;
  const building = Object.entries(BUILD_STATES).map(
    ([state, badge]): Bar => ({ ...badge, value: open.filter(({ build }) => build?.state === state).length }),
  );
  const dearest = (cost?.tasks ?? []).slice(0, DEAREST_TASKS).map(
    ({ id, key, costUsd }): Bar => ({
      label: key,
      link: taskLink(id),
      value: costUsd,
      text: dollars(costUsd),
      tone: "quiet",
    }),
  );
  return (
    <div class="report">
      <ul class="figures wide" aria-label="Totals">
        <Figure value={`${questions.answered} of ${questions.asked}`} label="questions were answered" />
        <Figure
          value={`${plans.approvedFirstTime} of ${plans.approved}`}
          label="approved plans needed no revision"
        />
        <Figure
          value={`${advice.taken} of ${advice.given}`}
          label="suggestions to close or split were taken"
        />
        {cost && <Cost {...cost} />}
      </ul>
      <Bars
        title="From request to plan"
        bars={[
          { label: "Analysed", value: tasks.analysed, tone: "working" },
          { label: "Planned", value: plans.written, tone: "review" },
          { label: "Approved", value: plans.approved, tone: "done" },
          { label: "Closed", value: tasks.closed, tone: "quiet" },
        ]}
      />
      <Bars title="Handed-over work, now" bars={building} />
      <Weeks weeks={weeks} />
      <Bars
        title="Time that tasks waited"
        bars={[
          {
            label: "For people",
            value: waiting.peopleMs,
            text: duration(waiting.peopleMs),
            tone: "question",
          },
          {
            label: "For the agents",
            value: waiting.agentsMs,
            text: duration(waiting.agentsMs),
            tone: "working",
          },
        ]}
      />
      {dearest.some(({ value }) => value > 0) && <Bars title="The plans that cost most" bars={dearest} />}
      <p class="hint wide">
        <InlineMarkdown text={coverage.join(" ")} />
      </p>
    </div>
  );
}

/** What the agents have done for the team. It reads closed tasks too, so it is read once and not kept current. */
export function ReportPage({ tasks }: { tasks: TaskSummary[] }): VNode {
  const [period, setPeriod] = useState("30");
  const { data, error } = useRead<TeamReport>(period === "all" ? "report" : `report?days=${period}`);
  useShortcut("Escape", () => location.assign(BOARD_LINK));
  return (
    <>
      <nav class="crumbs">
        <a href={BOARD_LINK}>← Board</a>
      </nav>
      <div class="page-top">
        <PageHeading>Report</PageHeading>
        <div>
          <select
            aria-label="Period"
            value={period}
            onChange={(event) => setPeriod(event.currentTarget.value)}
          >
            {Object.entries(PERIODS).map(([value, label]) => (
              <option key={value} value={value}>
                {label}
              </option>
            ))}
          </select>
        </div>
      </div>
      {data ? (
        <Charts report={data} tasks={tasks} />
      ) : error ? (
        <ErrorNote error={error} />
      ) : (
        <Loading what="the report" />
      )}
    </>
  );
}
