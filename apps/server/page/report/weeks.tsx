import type { TeamReport } from "@joan-agents/core";
import type { VNode } from "preact";

const WEEK_MS = 7 * 86_400_000;
const MAX_WEEKS = 14;
const SERIES = [
  { name: "analysed", tone: "working" },
  { name: "approved", tone: "done" },
] as const;

const day = new Intl.DateTimeFormat("en", { day: "numeric", month: "short", timeZone: "UTC" });

/** The latest weeks, with those in which nothing happened, so that the axis is even. */
function withQuietWeeks(weeks: TeamReport["weeks"]): { start: number; analysed: number; approved: number }[] {
  const byStart = new Map(weeks.map((week) => [Date.parse(week.start), week]));
  const [first, last] = [Math.min(...byStart.keys()), Math.max(...byStart.keys())];
  const length = Math.min(MAX_WEEKS, (last - first) / WEEK_MS + 1);
  return Array.from({ length }, (_, at) => {
    const start = last - (length - 1 - at) * WEEK_MS;
    return { analysed: 0, approved: 0, ...byStart.get(start), start };
  });
}

export function Weeks({ weeks }: Pick<TeamReport, "weeks">): VNode | null {
  if (weeks.length === 0) return null;
  const shown = withQuietWeeks(weeks);
  const largest = Math.max(1, ...shown.flatMap(({ analysed, approved }) => [analysed, approved]));
  return (
    <section class="panel padded wide" aria-label="By week">
      <div class="meta">
        <h2>By week</h2>
        <span class="badge" data-tone="working">
          Tasks analysed
        </span>
        <span class="badge" data-tone="done">
          Plans approved
        </span>
      </div>
      <ol class="weeks">
        {shown.map((week) => (
          <li key={week.start}>
            {SERIES.map(({ name, tone }) => (
              <span key={name} data-tone={tone} role="img" aria-label={`${week[name]} ${name}`}>
                {week[name]}
                <span class="bar" style={{ height: `${(7 * week[name]) / largest}rem` }} />
              </span>
            ))}
            <time>{day.format(week.start)}</time>
          </li>
        ))}
      </ol>
    </section>
  );
}
