import { readFileSync } from "node:fs";
import { workspace } from "./cli.js";

const FILE_BOARD = readFileSync(new URL("../fixtures/file-board.mjs", import.meta.url), "utf8");

/** A task that the rules find ready, in a repository where they can plan it. */
export const READY_TASK = {
  id: "1",
  title: "Export invoices as CSV",
  description:
    "As an accountant, I want to export invoices as CSV, so that I can reconcile them.\n\n" +
    "## Acceptance criteria\n- The export has one row for each invoice\n- An empty list gives only the header",
};

/** A workspace on the local board, judged by rules. */
export function localProject(config: object = {}, files: Record<string, unknown> = {}) {
  return workspace({
    ".joan-agents.json": { board: { type: "sqlite" }, llm: { provider: "none" }, ...config },
    "src/invoices.ts": "export function listInvoices() {}\n",
    ...files,
  });
}

/** A workspace with a custom board, `./board.mjs`, and no config yet. */
export function customBoard({ columns = ["To Do"], titles = [] as string[] } = {}) {
  const rest = { description: "", tags: [], priority: "none", closed: false, comments: [] };
  const createdAt = "2026-01-01T00:00:00Z";
  const tasks = titles.map((title, at) => ({
    id: `old${at}`,
    key: `old${at}`,
    title,
    column: columns[0],
    createdAt,
    ...rest,
  }));
  const project = workspace({ "board.mjs": FILE_BOARD, "board.json": { columns, tags: [], tasks } });
  return { ...project, board: () => JSON.parse(project.read("board.json")) };
}
