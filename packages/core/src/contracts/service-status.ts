import type { AgentRole } from "./agent.js";

/** Why a task's last job did not get it any further. Times are ISO 8601. */
export interface TaskFailure {
  /** The cause, in the service's own words where it gave any. */
  message: string;
  remedy: string;
  at: string;
  /** How many tries in a row have failed. Zero for a task that has only waited for a service. */
  attempts: number;
  /** The latest time of the next try. A change to the task brings it forward. */
  nextTryAt: string;
  /** True while the service has asked not to be called, so that the task cannot be tried any sooner. */
  mustWait?: boolean;
}

/** A service that the agents cannot use now. */
export interface Wait {
  /** The board, or one agent's model. */
  service: "board" | AgentRole;
  message: string;
  remedy: string;
  nextTryAt: string;
}

/** What keeps a service's tasks from moving, as far as this process has seen. */
export interface ServiceStatus {
  /** By task id. */
  failures: Map<string, TaskFailure>;
  waitingFor: Wait[];
  /** When each running job began, by task id. A model that hangs shows only here, until its time-out. */
  running: Map<string, string>;
  /** While jobs are running: since when they have had no answer from a model. */
  silentSince?: string;
  /** By task id: what the provider said, when that paused the task. The comment on the board leaves it out. */
  pauseCauses: Map<string, string>;
}
