import { LRUCache } from "lru-cache";
import type { Connection } from "../board/connection.js";
import type { Agent, AgentRole, Repository } from "../contracts/agent.js";
import type { Lease } from "../contracts/dispatcher.js";
import type { Budget, Ledger, Spend } from "../contracts/ledger.js";
import { DEFAULT_CONCURRENCY } from "../defaults.js";
import { InputError, type ModelError } from "../errors.js";
import { memoryLedger, NO_SPEND } from "../spend/spend.js";
import { type BranchNamer, branchNamer } from "./branch-namer.js";
import { type Cache, openCache } from "./cache.js";
import type { Decision } from "./compose.js";
import { CircuitBreakers } from "./failures.js";
import { type LastPoll, lastPollSchema } from "./last-poll.js";
import type { RunOptions } from "./options.js";
import { openStrikes, type Strikes, strikesSchema } from "./strikes.js";

const ROLES: AgentRole[] = ["ba", "architect"];

/** What a run has seen of one agent's model. */
interface ModelHealth {
  answers: number;
  /** The keys of the tasks that have failed at the model since it last answered. */
  failedSinceAnswer: Set<string>;
  /** The probe that is under way. */
  probe?: Promise<ModelError | undefined>;
}

/** One run's settings and working memory. None of it is workflow state: losing it costs only time or money. */
export interface Runner extends Connection {
  /** Whose steps it takes, the Business Analyst first. */
  roles: AgentRole[];
  /** A role without an agent takes only the steps that need no judgement. */
  agents: readonly Agent[];
  repository: Repository | undefined;
  concurrency: number;
  budget: Partial<Budget> | undefined;
  ledger: Ledger;
  dryRun: boolean;
  judgementsLeft: number;
  spend: Spend;
  breakers: CircuitBreakers;
  models: Record<AgentRole, ModelHealth>;
  strikes: Strikes;
  /** A service outlives a model that refuses its key or name, and polls more than once. */
  isService: boolean;
  branches: BranchNamer;
  /** Absent when the board has no feed of changes, or no later poll could use this one. */
  lastPoll: Cache<LastPoll> | undefined;
  /** Judgements that the board has not taken yet, by task, so that a retry does not pay for them again. */
  unposted: LRUCache<string, { input: string; decision: Decision }>;
  /** By task, to notice a board that undoes our changes. */
  repairs: LRUCache<string, { count: number; at: number }>;
  /** By task: the provider's own words, when they are why it was paused. They are never posted. */
  pauseCauses: LRUCache<string, string>;
  /** Each warning is given once. */
  warned: LRUCache<string, true>;
}

/** One role's turn at one task. */
export interface Job {
  runner: Runner;
  role: AgentRole;
  id: string;
  /** Present when a dispatcher handed the task out. */
  lease?: Lease;
  /** Called when only writes are left, so that the caller can start on another task. */
  onJudged?(): void;
}

export type RunnerSettings = Partial<RunOptions> & {
  roles?: readonly AgentRole[];
  repository?: Repository;
  isService?: boolean;
};

const unseenModel = (): ModelHealth => ({ answers: 0, failedSinceAnswer: new Set() });

export function createRunner(connection: Connection, options: RunnerSettings): Runner {
  const { concurrency = DEFAULT_CONCURRENCY, agents = [], roles = agents.map(({ role }) => role) } = options;
  const ownRoles = ROLES.filter((role) => roles.includes(role));
  const { dryRun = false, isService = false } = options;
  const name = ownRoles.join("-");
  const usesFeed = connection.board.listChanges && (options.cache || options.loop || isService);
  const isOneOfEach = ownRoles.length === agents.length && agents.length > 0;
  if (!options.roles && !isOneOfEach) {
    throw new InputError("`agents` takes a Business Analyst, an Architect, or one of each.");
  }
  if (!Number.isInteger(concurrency) || concurrency < 1) {
    throw new InputError(`\`concurrency\` must be a whole number of at least 1, not ${concurrency}.`);
  }
  return {
    ...connection,
    roles: ownRoles,
    agents,
    repository: options.repository ?? agents.find((agent) => agent.role === "architect")?.repository,
    concurrency,
    budget: options.budget,
    ledger: options.ledger ?? memoryLedger(),
    dryRun,
    judgementsLeft: options.limit ?? Number.POSITIVE_INFINITY,
    spend: NO_SPEND,
    breakers: new CircuitBreakers(),
    models: { ba: unseenModel(), architect: unseenModel() },
    strikes: openStrikes(
      openCache(connection, dryRun ? undefined : options.cache, `failures-${name}`, strikesSchema),
    ),
    isService,
    branches: branchNamer(connection),
    lastPoll: usesFeed ? openCache(connection, options.cache, `poll-${name}`, lastPollSchema) : undefined,
    unposted: new LRUCache({ max: 200 }),
    repairs: new LRUCache({ max: 2000 }),
    pauseCauses: new LRUCache({ max: 200 }),
    warned: new LRUCache({ max: 200 }),
  };
}

export function warnOnce({ warned, emit }: Runner, message: string): void {
  if (!warned.has(message)) emit({ type: "warning", message });
  warned.set(message, true);
}
