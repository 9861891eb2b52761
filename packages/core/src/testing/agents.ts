import type { Agent, Analyst, Planner, Repository } from "../contracts/agent.js";

const repository: Repository = {
  listFiles: async () => ["src/invoice_list.ts"],
  canCreate: async (path) => path !== "src/invoice_list.ts",
  head: async () => undefined,
  branches: async () => [],
  changedSince: async () => [],
};

const analyst: Analyst = {
  role: "ba",
  method: "rules",
  async analyse({ thread }) {
    if (!thread.some(({ kind }) => kind === "person")) {
      return { verdict: "unclear", score: 0.3, questions: [{ text: "Which `format`?", suggestion: "CSV" }] };
    }
    return {
      verdict: "ready",
      score: 0.9,
      criteria: ["A file downloads", "发票 keeps its name"],
      assumptions: [],
    };
  },
};

const planner: Planner = {
  role: "architect",
  method: "rules",
  repository,
  async plan({ criteria, revision }) {
    const covers = criteria.map(({ id }) => id);
    return {
      overview: "Add an export to the list of invoices.",
      analysis: "`src/invoice_list.ts` draws the list.",
      notes: "Run `npm test`.",
      changes: revision && "The export now has a header row.",
      subtasks: [
        {
          id: "DEV-1",
          text: revision ? "Write the rows under a header row" : "Write the rows",
          dependsOn: [],
          files: [{ path: "src/invoice_list.ts", action: "change" }],
          covers,
        },
        {
          id: "TEST-1",
          text: "Test the export",
          dependsOn: ["DEV-1"],
          files: [{ path: "test/export.test.ts", action: "create" }],
          covers,
        },
      ],
    };
  },
};

/** Agents that ask once and then always say the same, so that two runs differ only by what the board did. */
export const fixedAgents: Agent[] = [analyst, planner];
