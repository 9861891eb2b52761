import { parseBacklog } from "@joan-agents/import";
import { expect, it } from "vitest";

it.each([
  ["CSV", (rows: number) => `id,title\n${"1,a\n".repeat(rows)}`],
  ["JSON", (rows: number) => `[${'{"id":1,"title":"a"},'.repeat(rows)}]`],
])("a backlog is refused past 200,000 rows of %s, and read up to that", (_, file) => {
  expect(() => parseBacklog(file(200_001))).toThrow("200,000 rows");
  expect(parseBacklog(file(200_000)).tasks.length).toBe(200_000);
});
