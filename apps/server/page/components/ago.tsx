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

export function Ago({ time }: { time: string }): VNode | null {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), MINUTE_MS);
    return () => clearInterval(timer);
  }, []);

  const then = Date.parse(time);
  if (Number.isNaN(then)) return null;
  const minutes = (now - then) / MINUTE_MS;
  const unit = UNITS.find(([, size]) => minutes >= size);
  return (
    <time dateTime={time} title={absolute.format(then)}>
      {unit ? relative.format(-Math.floor(minutes / unit[1]), unit[0]) : "just now"}
    </time>
  );
}
