import { type Connection, connect } from "../board/connection.js";
import type { Agent, AgentRole } from "../contracts/agent.js";
import type { Lease } from "../contracts/dispatcher.js";
import type { Budget, Ledger, Spend } from "../contracts/ledger.js";
import { DEFAULT_CONCURRENCY } from "../defaults.js";
import { InputError } from "../errors.js";
import { memoryLedger, NO_SPEND } from "../spend/spend.js";
import { type BranchNamer, branchNamer } from "./branch-namer.js";
import type { Judged } from "./checks.js";
import { Breakers } from "./failures.js";
import type { RunOptions } from "./options.js";
import { RecentMap } from "./recent-map.js";

const ROLES: AgentRole[] = ["ba", "architect"];

/** One run's settings and working memory. None of it is workflow state: losing it costs only time or money. */
export interface Runner extends Connection {
  /** The Business Analyst first. */
  agents: Agent[];
  concurrency: number;
  budget: Partial<Budget> | undefined;
  ledger: Ledger;
  dryRun: boolean;
  judgementsLeft: number;
  spend: Spend;
  breakers: Breakers;
  /** For each agent: the tasks whose requests its provider has rejected since the model last answered. */
  rejections: Map<AgentRole, { hasAnswered: boolean; since: Set<string> }>;
  branches: BranchNamer;
  /** Judgements that the board has not taken yet, by task, so that a retry does not pay for them again. */
  unposted: RecentMap<{ input: string; judged: Judged }>;
  /** By task, to notice a board that undoes our changes. */
  repairs: RecentMap<{ count: number; at: number }>;
  /** Each warning is given once. */
  warned: RecentMap<true>;
}

/** One agent's turn at one task. */
export interface Job {
  runner: Runner;
  agent: Agent;
  id: string;
  /** Present when a dispatcher handed the task out. */
  lease?: Lease;
  /** Lets another task be judged while this one is written. */
  stepAside?(): Promise<void>;
}

export function createRunner(options: RunOptions): Runner {
  const { concurrency = DEFAULT_CONCURRENCY } = options;
  const agents = ROLES.flatMap((role) => options.agents.filter((agent) => agent.role === role));
  if (new Set(agents.map(({ role }) => role)).size !== options.agents.length || agents.length === 0) {
    throw new InputError("`agents` takes a Business Analyst, an Architect, or one of each.");
  }
  if (!Number.isInteger(concurrency) || concurrency < 1) {
    throw new InputError(`\`concurrency\` must be a whole number of at least 1, not ${concurrency}.`);
  }
  const connection = connect(options);
  return {
    ...connection,
    agents,
    concurrency,
    budget: options.budget,
    ledger: options.ledger ?? memoryLedger(),
    dryRun: options.dryRun ?? false,
    judgementsLeft: options.limit ?? Number.POSITIVE_INFINITY,
    spend: NO_SPEND,
    breakers: new Breakers(),
    rejections: new Map(),
    branches: branchNamer(connection),
    unposted: new RecentMap(200),
    repairs: new RecentMap(2000),
    warned: new RecentMap(200),
  };
}

export function warnOnce({ warned, emit }: Runner, message: string): void {
  if (!warned.has(message)) emit({ type: "warning", message });
  warned.set(message, true);
}
