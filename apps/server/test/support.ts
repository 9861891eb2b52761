import { memoryBoard } from "@joan-agents/board-memory";
import { type Board, boardClient } from "@joan-agents/core";
import { type AppOptions, type LogEntry, startApp } from "@joan-agents/server";
import { onTestFinished, vi } from "vitest";

export const TOKEN = "a-token-for-tests";

export const until = <T>(check: () => T | Promise<T>) => vi.waitFor(check, { timeout: 60_000, interval: 10 });

export const ready = { verdict: "ready", score: 1, criteria: ["It exports"], assumptions: [] };

const plan = {
  overview: "Add the export.",
  analysis: "Invoices are listed in one place.",
  notes: "Run the tests.",
  subtasks: [
    {
      id: "DEV-1",
      text: "Write it",
      dependsOn: [],
      files: [{ path: "src/invoices.ts", action: "change" }],
      covers: ["AC-1"],
    },
    { id: "TEST-1", text: "Test it", dependsOn: ["DEV-1"], files: [], covers: ["AC-1"] },
  ],
};

const repository = {
  listFiles: async () => ["src/invoices.ts"],
  canCreate: async () => true,
  head: async () => undefined,
  branches: async () => [],
  changedSince: async () => [],
};

/** Agents that find every task ready and plan it the same way. */
export function easyAgents() {
  const analyst = { role: "ba", method: "test", analyse: vi.fn(async () => ready) };
  const planner = { role: "architect", method: "test", repository, plan: vi.fn(async () => plan) };
  return { analyst, planner, agents: [analyst, planner] };
}

/** A board with the workflow's tags, and a client that changes it behind the server's back. */
export async function preparedBoard(extras: Partial<Board> = {}) {
  const stored = memoryBoard({ columns: ["To Do", "Analyse", "Development", "Done"] });
  const person = boardClient({ board: stored });
  await person.setUp();
  return { board: { ...stored, ...extras }, stored, person };
}

export function testApp(options: Partial<AppOptions> & { board: Board }) {
  const logs: LogEntry[] = [];
  const app = startApp({ agents: [], token: TOKEN, onLog: (entry) => logs.push(entry), ...options });
  onTestFinished(() => app.stop());

  const request = (path: string, init?: RequestInit) =>
    app.fetch(new Request(`http://localhost:4747${path}`, init));
  const api = (path: string, { method = "GET", body = undefined, headers = {} } = {}) =>
    request(`/api${path}`, {
      method,
      body: body && JSON.stringify(body),
      headers: { Authorization: `Bearer ${TOKEN}`, ...headers },
    });
  const get = async (path: string) => (await api(path)).json();
  const post = (path: string, body = {}) => api(path, { method: "POST", body });
  const metrics = async () => (await request("/metrics")).text();
  return { app, logs, request, api, get, post, metrics };
}
