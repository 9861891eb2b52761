import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";

const MINUTE_MS = 60_000;
const UNITS = [
  ["year", 525_600],
  ["month", 43_200],
  ["day", 1440],
  ["hour", 60],
  ["minute", 1],
] as const;

const relative = new Intl.RelativeTimeFormat("en", { style: "narrow" });
const absolute = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

/** The milliseconds since `time`. The component is drawn again at each `tickMs`. */
export function useElapsed(time: string, tickMs = 1000): number {
  const [, setTick] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => setTick(Date.now()), tickMs);
    return () => clearInterval(timer);
  }, [tickMs]);
  return Date.now() - Date.parse(time);
}

export function duration(ms: number): string {
  if (ms < 2 * MINUTE_MS) return `${Math.max(0, Math.round(ms / 1000))} s`;
  const minutes = Math.round(ms / MINUTE_MS);
  if (minutes < 120) return `${minutes} min`;
  return minutes < 3 * 1440 ? `${Math.round(minutes / 60)} h` : `${Math.round(minutes / 1440)} days`;
}

export function Ago({ time }: { time: string }): VNode | null {
  const minutes = useElapsed(time, MINUTE_MS) / MINUTE_MS;
  if (Number.isNaN(minutes)) return null;
  const unit = UNITS.find(([, size]) => minutes >= size);
  return (
    <time dateTime={time} title={absolute.format(Date.parse(time))}>
      {unit ? relative.format(-Math.floor(minutes / unit[1]), unit[0]) : "just now"}
    </time>
  );
}

/** Counts down. It is no live region, or a screen reader would read out every second. */
export function NextTry({ time }: { time: string }): VNode {
  const left = -useElapsed(time);
  return (
    <time dateTime={time} aria-live="off">
      {left > 0 ? `Next try in ${duration(left)}.` : "The next try is due."}
    </time>
  );
}
