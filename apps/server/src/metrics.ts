import type { AgentEvent } from "@joan-agents/core";
import type { DeliveryResult } from "./webhooks.js";

const FAMILIES = {
  tasks_total: ["counter", "Looks at a task, by how they ended."],
  task_duration_seconds: ["histogram", "Time from starting on a task to its last write."],
  queue_depth: ["gauge", "Jobs that are waiting or running."],
  webhooks_total: ["counter", "Webhook deliveries, by what became of them."],
  model_calls_total: ["counter", "Model calls, failed ones included."],
  tokens_total: ["counter", "Model tokens billed."],
  cost_usd_total: ["counter", "Spend on models that have a price, in US dollars."],
} as const;

const BUCKETS_SECONDS = [0.1, 0.5, 1, 5, 15, 30, 60, 120, 300, 600, Number.POSITIVE_INFINITY];

type Family = keyof typeof FAMILIES;

/** This process's totals since it started. */
export interface Metrics {
  record(event: AgentEvent): void;
  countDelivery(result: DeliveryResult): void;
  /** In Prometheus's text format. The depth is left out when the queue cannot be reached. */
  render(queueDepth: number | undefined): string;
}

function labelText(labels: Record<string, string>): string {
  const quote = (value: string): string => value.replace(/[\\"]/g, "\\$&").replaceAll("\n", "\\n");
  return `{${Object.entries(labels).map(([name, value]) => `${name}="${quote(value)}"`)}}`;
}

export function createMetrics(): Metrics {
  const samples = new Map<string, Map<string, number>>();

  function add(family: Family, labels: Record<string, string>, amount: number, suffix = ""): void {
    const series = samples.get(family) ?? new Map<string, number>();
    const key = suffix + labelText(labels);
    samples.set(family, series.set(key, (series.get(key) ?? 0) + amount));
  }

  function observeDuration(agent: string, seconds: number): void {
    for (const bound of BUCKETS_SECONDS) {
      const le = Number.isFinite(bound) ? String(bound) : "+Inf";
      add("task_duration_seconds", { agent, le }, seconds <= bound ? 1 : 0, "_bucket");
    }
    add("task_duration_seconds", { agent }, seconds, "_sum");
    add("task_duration_seconds", { agent }, 1, "_count");
  }

  return {
    record(event) {
      if (event.type === "task") {
        add("tasks_total", { agent: event.agent, outcome: event.outcome }, 1);
        if (event.durationMs !== undefined) observeDuration(event.agent, event.durationMs / 1000);
      } else if (event.type === "model-call") {
        const { model } = event;
        add("model_calls_total", { model, result: event.failed ? "failed" : "ok" }, 1);
        add("tokens_total", { model, direction: "input" }, event.inputTokens);
        add("tokens_total", { model, direction: "output" }, event.outputTokens);
        add("cost_usd_total", { model }, event.costUsd ?? 0);
      }
    },
    countDelivery: (result) => add("webhooks_total", { result }, 1),
    render(queueDepth) {
      samples.set("queue_depth", new Map(queueDepth === undefined ? [] : [["", queueDepth]]));
      const lines = Object.entries(FAMILIES).flatMap(([family, [type, help]]) => {
        const name = `joan_agents_${family}`;
        const series = [...(samples.get(family) ?? [])].map(([key, value]) => `${name}${key} ${value}`);
        return [`# HELP ${name} ${help}`, `# TYPE ${name} ${type}`, ...series];
      });
      return `${lines.join("\n")}\n`;
    },
  };
}
