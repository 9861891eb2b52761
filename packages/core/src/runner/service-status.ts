// Tells people what keeps a service's tasks from moving. It holds no state: all is read from the breakers and records.
import type { ServiceStatus, TaskFailure, Wait } from "../contracts/service-status.js";
import { ConflictError } from "../errors.js";
import { maskSecrets } from "../secrets.js";
import type { Outage, ServiceName } from "./failures.js";
import { blockingBoard, blockingModel, modelWait, refusingWrites } from "./outages.js";
import type { Runner } from "./runner.js";

/** What a service is doing now. */
export interface ServiceProgress {
  /** When each running job began, by task id. */
  running: Map<string, number>;
  nextPollAt: number;
}

const OUTAGE_REMEDY = "The agents try again by themselves. If it lasts, check the service.";
const TASK_REMEDY = "Fix the cause, then try again.";

const iso = (time: number): string => new Date(time).toISOString();

/** A rate limit ends only with time. An outage that has a remedy, such as a lack of credit, can be ended by a person. */
const mustBeWaitedOut = (outage: Outage | undefined, now: number): outage is Outage & { retryAt: number } =>
  outage !== undefined && !outage.remedy && (outage.retryAt ?? 0) > now;

/** The wait that the board or a model has asked for, and that no person can skip. */
function compulsoryWait(runner: Runner, service: ServiceName | undefined): Outage | undefined {
  const outage = service && service !== "board" ? modelWait(runner).outage : undefined;
  return [boardWait(runner), outage].find((each) => mustBeWaitedOut(each, runner.clock.now()));
}

function boardWait({ access, breakers, clock }: Runner): Outage | undefined {
  if (breakers.board.requestedWaitMs > 0) return breakers.board.outage;
  const retryAt = access.waitingUntil();
  return retryAt > clock.now()
    ? { service: "board", message: "The board's rate limit is reached.", retryAt }
    : undefined;
}

/** The outages that still hold up a task or a poll. */
function currentOutages(runner: Runner): Outage[] {
  const { breakers, failures, clock } = runner;
  return (["board", "ba", "architect"] as const).flatMap((service) => {
    const { outage, nextTryAt, requestedWaitMs } = breakers[service];
    const holdsUpTask = outage?.mayBeTask ? nextTryAt > 0 : failures.unexplainedAt(service).length > 0;
    const isCurrent = requestedWaitMs > 0 || nextTryAt > clock.now() || holdsUpTask;
    const special = service === "board" ? (boardWait(runner) ?? refusingWrites(runner)) : undefined;
    return special ?? (outage && isCurrent ? outage : []);
  });
}

export function serviceStatus(runner: Runner, { running, nextPollAt }: ServiceProgress): ServiceStatus {
  const { breakers, clock, index } = runner;
  const now = clock.now();
  const status: ServiceStatus = {
    failures: new Map(),
    waitingFor: [],
    running: new Map(),
    pauseCauses: new Map(),
  };

  function nextTry(backoffEnd: number | undefined, requested: Outage | undefined): string {
    const time = Math.max(Math.min(backoffEnd || nextPollAt, nextPollAt), requested?.retryAt ?? 0);
    return iso(Number.isFinite(time) ? time : now);
  }
  function describe(outage: Outage): Wait {
    const { service, message, remedy = OUTAGE_REMEDY, retryAt = 0 } = outage;
    const nextTryAt = retryAt > now ? iso(retryAt) : nextTry(breakers[service].nextTryAt, outage);
    return { service, message: maskSecrets(message), remedy, nextTryAt };
  }
  function waitingFailure(outage: Outage): TaskFailure {
    const { service, ...wait } = describe(outage);
    const at = iso(breakers[service].failedAt || now);
    return { ...wait, at, attempts: 0, ...(mustBeWaitedOut(outage, now) && { mustWait: true }) };
  }

  status.waitingFor = currentOutages(runner).map(describe);
  for (const { id, next } of status.waitingFor.length > 0 ? index.queue() : []) {
    const forModel = (): Outage | undefined =>
      blockingModel(runner, next.agent) ?? modelWait(runner).outage ?? refusingWrites(runner);
    const outage =
      next.need === "person"
        ? undefined
        : (blockingBoard(runner) ?? (next.need === "judgement" && forModel()));
    if (outage) status.failures.set(id, waitingFailure(outage));
  }

  for (const [id, { service, message, remedy, at, attempts, retryAt, isPaused }] of runner.failures.all()) {
    if (isPaused) {
      status.pauseCauses.set(id, message);
      continue;
    }
    status.failures.set(id, {
      message,
      remedy: remedy ?? (service ? OUTAGE_REMEDY : TASK_REMEDY),
      at: iso(at),
      attempts,
      nextTryAt: nextTry(retryAt, service && breakers[service].outage),
      ...(compulsoryWait(runner, service) && { mustWait: true }),
    });
  }

  // Time that a job spends waiting out a rate limit is not time that the model takes to answer.
  const waitEnd = Math.max(
    runner.access.waitingUntil(),
    ...Object.values(breakers).map(({ outage }) => outage?.retryAt ?? 0),
  );
  if (waitEnd > now || running.size === 0) return status;
  for (const [id, startedAt] of running) status.running.set(id, iso(Math.max(startedAt, waitEnd)));
  const answeredAt = Math.max(breakers.ba.succeededAt, breakers.architect.succeededAt);
  return { ...status, silentSince: iso(Math.max(Math.min(...running.values()), waitEnd, answeredAt)) };
}

/**
 * Ends the back-offs because a person says that the cause is fixed. Returns the tasks to queue: this one, and the others
 * that the same failure holds up. Throws a `ConflictError` while a service has asked not to be called.
 */
export function skipBackoff(runner: Runner, progress: ServiceProgress, taskId: string): string[] {
  const { failures } = serviceStatus(runner, progress);
  const failure = failures.get(taskId);
  if (failure?.mustWait) {
    const time = failure.nextTryAt.slice(11, 19);
    throw new ConflictError(
      `Nothing can be sent before ${time} UTC, when the task is tried again. ${failure.message}`,
    );
  }
  for (const breaker of Object.values(runner.breakers)) {
    breaker.close();
    if (!mustBeWaitedOut(breaker.outage, runner.clock.now())) breaker.outage = undefined;
  }
  // The person's word is taken that the board accepts writes again, so that tasks which only waited are judged.
  runner.failures.serviceWorked("board");
  const others = [...failures].filter(
    ([id, { message, attempts }]) =>
      attempts === 0 || message === failure?.message || runner.failures.get(id)?.unposted,
  );
  return [...new Set([taskId, ...others.map(([id]) => id)])];
}
