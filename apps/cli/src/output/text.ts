/** Text on one line, so that a title cannot break a table or pose as another line. */
export const oneLine = (text: string): string => text.replace(/\s+/g, " ").trim();

/** Such as `1 task` or `1,200 tasks`. */
export function plural(count: number, noun: string): string {
  return `${String(count).replace(/\B(?=(\d{3})+$)/g, ",")} ${noun}${count === 1 ? "" : "s"}`;
}

/** A span of time in its largest useful unit, such as `5 minutes` or `3 days`. */
export function duration(milliseconds: number): string {
  const minutes = Math.floor(milliseconds / 60_000);
  if (minutes < 1) return "under a minute";
  if (minutes < 120) return plural(minutes, "minute");
  return minutes < 48 * 60
    ? plural(Math.floor(minutes / 60), "hour")
    : plural(Math.floor(minutes / 1440), "day");
}

/** Each line that holds text, moved to the right. */
export const indent = (text: string, by = 2): string => text.replace(/^(?=.)/gm, " ".repeat(by));

/** Rows of unstyled cells as aligned lines. The last column is not padded. */
export function table(rows: string[][]): string[] {
  const cells = rows.map((row) => row.map(oneLine));
  const widths = (cells[0] ?? []).map((_, at) =>
    cells.reduce((widest, row) => Math.max(widest, row[at]?.length ?? 0), 0),
  );
  const pad = (cell: string, at: number, row: string[]): string =>
    at === row.length - 1 ? cell : cell.padEnd(widths[at] ?? 0);
  return cells.map((row) => row.map(pad).join("  ").trimEnd());
}
