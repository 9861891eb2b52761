// A tracker with two predictable agents on it.
import {
  type AgentEvent,
  type Analyst,
  type Brief,
  boardClient,
  type Plan,
  type PlanBrief,
  type Planner,
  type Repository,
  type RunOptions,
  runAgents,
  type Verdict,
  type WorkflowOptions,
} from "@joan-agents/core";
import { manualClock } from "@joan-agents/core/testing";
import { type Habits, tracker } from "./tracker.js";

export const READY: Verdict = {
  verdict: "ready",
  score: 1,
  criteria: ["One row for each invoice"],
  assumptions: [],
};
const UNCLEAR: Verdict = { verdict: "unclear", score: 0.3, questions: [{ text: "Which columns?" }] };
export const INVALID: Verdict = { verdict: "invalid", score: 0, reason: "The text is not words." };

/** `asdf` is gibberish, and `TBD` is unclear until someone says `settled`. */
function verdictFor({ task, thread }: Brief): Verdict {
  if (task.title === "asdf") return INVALID;
  const isSettled = thread.some(({ kind, text }) => kind === "person" && text.includes("settled"));
  return task.description.includes("TBD") && !isSettled ? UNCLEAR : READY;
}

export function planFor({ criteria, revision }: Pick<PlanBrief, "criteria" | "revision">): Plan {
  return {
    overview: "Add a CSV export.",
    analysis: "Invoices live in `src/invoices.ts`.",
    subtasks: [
      {
        id: "DEV-1",
        text: "Write the export",
        dependsOn: [],
        files: [{ path: "src/invoices.ts", action: "change" }],
        covers: criteria.map(({ id }) => id),
      },
      {
        id: "TEST-1",
        text: "Test the export",
        dependsOn: ["DEV-1"],
        files: [{ path: "test/export.test.ts", action: "create" }],
        covers: [],
      },
    ],
    notes: "Run `npm test`.",
    changes: revision && "Took in the feedback.",
  };
}

export function fakeRepository() {
  const state = {
    files: ["README.md", "src/auth.ts", "src/invoices.ts"],
    changed: [] as string[],
    branches: ["main"],
  };
  const repository: Repository = {
    listFiles: async () => state.files,
    canCreate: async (path) => !state.files.includes(path) && path !== ".env",
    head: async () => "0123456789abcdef0123456789abcdef01234567",
    branches: async () => state.branches,
    changedSince: async (_commit, paths) => paths.filter((path) => state.changed.includes(path)),
  };
  return { state, repository };
}

export function team(habits: Habits = {}, workflow: WorkflowOptions = {}) {
  const world = tracker(habits);
  const clock = manualClock();
  const { state: repo, repository } = fakeRepository();
  const briefs: (Brief | PlanBrief)[] = [];
  const events: AgentEvent[] = [];
  /** Tests replace these to make an agent misbehave, or to act while it thinks. */
  const minds: { analyse: Analyst["analyse"]; plan: Planner["plan"] } = {
    analyse: async (brief) => verdictFor(brief),
    plan: async (brief) => planFor(brief),
  };
  const ba: Analyst = {
    role: "ba",
    method: "test",
    analyse(brief, context) {
      briefs.push(brief);
      return minds.analyse(brief, context);
    },
  };
  const architect: Planner = {
    role: "architect",
    method: "test",
    repository,
    plan(brief, context) {
      briefs.push(brief);
      return minds.plan(brief, context);
    },
  };
  const options = {
    board: world.board,
    workflow,
    clock,
    onEvent: (event: AgentEvent) => void events.push(event),
  };
  const run = (more: Partial<RunOptions> = {}) => runAgents({ ...options, agents: [ba, architect], ...more });

  /** One pass, and what it reported, wrote and asked of the agents. */
  async function pass(more: Partial<RunOptions> = {}) {
    const [writes, calls] = [world.log.writes.length, briefs.length];
    const summary = await run(more);
    return {
      summary,
      reports: summary.tasks.map(({ message }) => message),
      outcomes: summary.tasks.map(({ outcome }) => outcome),
      writes: world.log.writes.slice(writes),
      calls: briefs.length - calls,
    };
  }

  return {
    ...world,
    clock,
    repo,
    repository,
    briefs,
    events,
    minds,
    agents: { ba, architect },
    options,
    client: boardClient(options),
    run,
    pass,
    ba: (more: Partial<RunOptions> = {}) => pass({ agents: [ba], ...more }),
    architect: (more: Partial<RunOptions> = {}) => pass({ agents: [architect], ...more }),
  };
}

export type Team = ReturnType<typeof team>;

/** A team whose task 1 has been asked a question. */
export async function asked(habits?: Habits, workflow?: WorkflowOptions) {
  const t = team(habits, workflow);
  t.add({ description: "Columns TBD." });
  await t.run();
  return t;
}

/** A team whose task 1 has a plan under review. */
export async function pending(habits?: Habits, workflow?: WorkflowOptions) {
  const t = team(habits, workflow);
  t.add();
  await t.run();
  return t;
}

export const TITLE = "Export invoices as CSV";
export const PENDING = ["Analyse", "Plan-Pending-Approval"];
export const PLANNED = ["Development", "Planned"];
export const FREE = { writes: [], calls: 0 };
