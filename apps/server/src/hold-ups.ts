import type { AgentEvent, Clock, ServiceStatus } from "@joan-agents/core";
import type { BoardSummary } from "./api/shapes.js";

interface HoldUps {
  record(event: AgentEvent): void;
  describe(status: ServiceStatus): Pick<BoardSummary, "delay" | "waitingFor" | "silentSince">;
}

/** Says what the agents are waiting for, from the start of an outage to its end. */
export function watchHoldUps(clock: Clock): HoldUps {
  let backoff = { message: "", until: 0 };
  let answeredAt = "";
  return {
    record(event) {
      if (event.type === "backoff") backoff = { message: event.message, until: Date.parse(event.until) };
      if (event.type === "model-call" && !event.failed) {
        answeredAt = event.at;
        backoff.until = 0;
      }
    },
    describe({ waitingFor, running }) {
      const announced = clock.now() < backoff.until ? backoff.message : undefined;
      const [oldest] = [...running.values()].sort();
      return {
        waitingFor,
        // A short rate limit is waited out inside a job, so it is announced without any failure.
        delay: waitingFor[0] ? (announced ?? waitingFor[0].message) : oldest && announced,
        silentSince: oldest && (oldest > answeredAt ? oldest : answeredAt),
      };
    },
  };
}
