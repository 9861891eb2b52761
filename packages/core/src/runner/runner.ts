import { LRUCache } from "lru-cache";
import { openCache } from "../board/cache.js";
import type { Connection } from "../board/connection.js";
import type { Agent, AgentRole, Repository } from "../contracts/agent.js";
import type { Lease } from "../contracts/dispatcher.js";
import type { Budget, Ledger, Spend } from "../contracts/ledger.js";
import { DEFAULT_CONCURRENCY } from "../defaults.js";
import { InputError } from "../errors.js";
import { memoryLedger, NO_SPEND } from "../spend/spend.js";
import { savedIndexSchema } from "../task-index/saved-index.js";
import { TaskIndex } from "../task-index/task-index.js";
import type { Decision } from "../workflow/writes-for.js";
import { Breaker } from "./breaker.js";
import type { ServiceName } from "./failures.js";
import type { RunOptions } from "./options.js";
import { savedFailuresSchema, TaskFailures } from "./task-failures.js";

const ROLES: AgentRole[] = ["ba", "architect"];

/** One run's settings and working memory. None of it is workflow state: losing it costs only time or money. */
export interface Runner extends Connection {
  /** The agents whose steps it takes, with the Business Analyst first. */
  roles: AgentRole[];
  /** A role that has no agent here takes only the steps that need no judgement. */
  agents: readonly Agent[];
  repository: Repository | undefined;
  concurrency: number;
  budget: Partial<Budget> | undefined;
  ledger: Ledger;
  dryRun: boolean;
  /** A service keeps running when a model refuses its key or name. */
  isService: boolean;
  /** True when a person named the one task to work on. */
  isForOneTask: boolean;
  judgementsLeft: number;
  spend: Spend;
  index: TaskIndex;
  breakers: Record<ServiceName, Breaker>;
  failures: TaskFailures;
  /** Cancels the judgement that is under way for a task. */
  judging: Map<string, AbortController>;
  /** Decisions that the board has not taken yet, by task, so that a retry does not pay for them again. */
  unposted: LRUCache<string, { input: string; decision: Decision }>;
  /** How often in a row each task's column or tags were restored, to notice a board that undoes our changes. */
  repairs: LRUCache<string, { count: number; at: number }>;
}

/** One agent's turn at one task. */
export interface Job {
  runner: Runner;
  role: AgentRole;
  id: string;
  /** Present when a service's queue handed the task out. */
  lease?: Lease;
  /** Called when only writes are left, so that the caller can start on another task. */
  onJudged?(): void;
}

export type RunnerSettings = Partial<RunOptions> & {
  roles?: readonly AgentRole[];
  repository?: Repository;
  isService?: boolean;
};

export function createRunner(connection: Connection, options: RunnerSettings): Runner {
  const { concurrency = DEFAULT_CONCURRENCY, agents = [], dryRun = false, isService = false } = options;
  const roles = ROLES.filter((role) => (options.roles ?? agents.map((agent) => agent.role)).includes(role));
  if (!options.roles && (agents.length === 0 || agents.length !== roles.length)) {
    throw new InputError("`agents` takes a Business Analyst, an Architect, or one of each.");
  }
  if (!Number.isInteger(concurrency) || concurrency < 1) {
    throw new InputError(`\`concurrency\` must be a whole number of at least 1, not ${concurrency}.`);
  }

  // A service's index also serves the review page, which shows the tasks of both agents.
  const indexed = isService ? ROLES : roles;
  // Following the feed costs a request, which pays off only if there is a later poll.
  const pollsAgain = options.cache || options.loop || isService;
  const indexCache = pollsAgain
    ? openCache(connection, options.cache, `poll-${indexed.join("-")}`, savedIndexSchema)
    : undefined;
  const failuresName = `failures-${roles.join("-")}`;
  return {
    ...connection,
    roles,
    agents,
    repository: options.repository ?? agents.find((agent) => agent.role === "architect")?.repository,
    concurrency,
    budget: options.budget,
    ledger: options.ledger ?? memoryLedger(),
    dryRun,
    isService,
    isForOneTask: options.taskId !== undefined,
    judgementsLeft: options.limit ?? Number.POSITIVE_INFINITY,
    spend: NO_SPEND,
    index: new TaskIndex(connection, { roles: indexed, concurrency, cache: indexCache }),
    breakers: {
      board: new Breaker(connection),
      ba: new Breaker(connection),
      architect: new Breaker(connection),
    },
    failures: new TaskFailures(
      openCache(connection, dryRun ? undefined : options.cache, failuresName, savedFailuresSchema),
    ),
    judging: new Map(),
    unposted: new LRUCache({ max: 200 }),
    repairs: new LRUCache({ max: 2000 }),
  };
}
