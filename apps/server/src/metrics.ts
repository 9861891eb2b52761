import type { AgentEvent } from "@joan-agents/core";
import { Counter, Gauge, Histogram, Registry } from "prom-client";
import type { DeliveryResult } from "./webhooks.js";

const BUCKETS_SECONDS = [0.1, 0.5, 1, 5, 15, 30, 60, 120, 300, 600];

/** This process's totals since it started. */
export interface Metrics {
  record(event: AgentEvent): void;
  countDelivery(result: DeliveryResult): void;
  /** Returns Prometheus's text format. The queue's depth is left out when the queue cannot be reached. */
  render(queueDepth: number | undefined): Promise<string>;
}

export function createMetrics(): Metrics {
  const registry = new Registry();
  const metric = (name: string, help: string, ...labelNames: string[]) => ({
    name: `joan_agents_${name}`,
    help,
    labelNames,
    registers: [registry],
  });
  const tasks = new Counter(metric("tasks_total", "Jobs, by how they ended.", "agent", "outcome"));
  const durations = new Histogram({
    ...metric("task_duration_seconds", "Time from starting on a task to its last write.", "agent"),
    buckets: BUCKETS_SECONDS,
  });
  const depth = new Gauge(metric("queue_depth", "Jobs that are waiting or running."));
  const webhooks = new Counter(
    metric("webhooks_total", "Webhook deliveries, by what became of them.", "result"),
  );
  const calls = new Counter(
    metric("model_calls_total", "Model calls, failed ones included.", "model", "result"),
  );
  const tokens = new Counter(metric("tokens_total", "Model tokens billed.", "model", "direction"));
  const cost = new Counter(
    metric("cost_usd_total", "Spend on models that have a price, in US dollars.", "model"),
  );

  return {
    record(event) {
      if (event.type === "task") {
        const { agent, outcome, durationMs } = event;
        tasks.inc({ agent, outcome });
        if (durationMs !== undefined) durations.observe({ agent }, durationMs / 1000);
      } else if (event.type === "model-call") {
        const { model } = event;
        calls.inc({ model, result: event.failed ? "failed" : "ok" });
        tokens.inc({ model, direction: "input" }, event.inputTokens);
        tokens.inc({ model, direction: "output" }, event.outputTokens);
        cost.inc({ model }, event.costUsd ?? 0);
      }
    },
    countDelivery: (result) => webhooks.inc({ result }),
    render(queueDepth) {
      if (queueDepth === undefined) depth.remove();
      else depth.set(queueDepth);
      return registry.metrics();
    },
  };
}
