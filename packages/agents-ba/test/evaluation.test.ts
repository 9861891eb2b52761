import { businessAnalyst, requirementsMetrics, reviewTasks } from "@joan-agents/agents-ba";
import { ModelError } from "@joan-agents/core";
import { scripted } from "@joan-agents/llm";
import fc from "fast-check";
import { describe, expect, test, vi } from "vitest";

describe("requirementsMetrics", () => {
  test("counts a tie as half, and an invalid verdict as held back", () => {
    const metrics = requirementsMetrics([
      { ready: true, verdict: "ready", score: 0.9 },
      { ready: true, verdict: "unclear", score: 0.4 },
      { ready: false, verdict: "unclear", score: 0.4 },
      { ready: false, verdict: "invalid", score: 0 },
    ]);
    expect(metrics).toMatchObject({ ready: 2, unready: 2, auc: 0.875, caught: 1, questioned: 0.5 });
  });

  test("agrees with comparing every pair", () => {
    const scores = fc.array(fc.nat(5), { minLength: 1 });
    const labelled = (ready: boolean) => (score: number) => ({ ready, score, verdict: "ready" as const });
    const property = fc.property(scores, scores, (ready, unready) => {
      const pairs = ready.flatMap((a) => unready.map((b) => (Math.sign(a - b) + 1) / 2));
      const { auc } = requirementsMetrics([...ready.map(labelled(true)), ...unready.map(labelled(false))]);
      expect(auc).toBeCloseTo(pairs.reduce((sum, each) => sum + each) / pairs.length);
    });
    fc.assert(property, { seed: 1 });
  });

  test("has no AUC with one kind of label", () => {
    const metrics = requirementsMetrics([{ ready: true, verdict: "ready", score: 1 }]);
    expect(metrics).toMatchObject({ auc: null, aucInterval: null, caught: null, questioned: 0 });
  });
});

describe("reviewTasks", () => {
  const READY = { verdict: "ready", score: 0.9, criteria: ["It lists orders"], assumptions: [] };
  const tasks = ["a", "b", "c", "d"].map((id) => ({ id, title: `Task ${id}`, description: "" }));
  const outcomes = ({ reviews }) => reviews.map(({ verdict, error }) => verdict?.verdict ?? error);

  test("one task's failure does not stop the others", async () => {
    const model = scripted(({ messages }) =>
      messages[0]?.text.includes("Task b") ? new ModelError("refused", "Refused.") : READY,
    );
    const huge = { id: "e", title: "Task e", description: "x".repeat(2 ** 20) };
    const result = await reviewTasks([...tasks, huge], { analyst: businessAnalyst({ model }) });
    expect(outcomes(result)).toEqual([
      "ready",
      "Refused.",
      "ready",
      "ready",
      expect.stringContaining("1 MiB"),
    ]);
  });

  test.each([
    new ModelError("forbidden", "Failed.", { reason: "blocked" }),
    new ModelError("unavailable", "Failed."),
  ])("tasks that fail in a row are told from an outage: $kind", async (error) => {
    const analyse = async ({ task }) => (/Task [abc]/.test(task.title) ? Promise.reject(error) : READY);
    const result = await reviewTasks(tasks, { analyst: { ...businessAnalyst(), analyse } });
    expect(outcomes(result)).toEqual(["Failed.", "Failed.", "Failed.", "ready"]);
  });

  test("an outage ends the run after a few requests", async () => {
    const analyse = vi.fn().mockRejectedValue(new ModelError("unavailable", "Down."));
    const result = await reviewTasks([...tasks, ...tasks], { analyst: { ...businessAnalyst(), analyse } });
    expect(outcomes(result)).toEqual(Array(8).fill("Down."));
    expect(analyse).toHaveBeenCalledTimes(4);
  });

  test("a bad key rejects after one request", async () => {
    const model = scripted(() => new ModelError("auth", "The key was refused."));
    await expect(reviewTasks(tasks, { analyst: businessAnalyst({ model }) })).rejects.toThrow(
      "key was refused",
    );
    expect(model.calls).toHaveLength(1);
  });

  test("the day's budget ends the run, and what was paid for is kept", async () => {
    const usage = { inputTokens: 500_000, outputTokens: 0 };
    const script = scripted(() => READY);
    const generate = async (request) => ({ ...(await script.generate(request)), usage });
    const analyst = businessAnalyst({ model: { ...script, price: { input: 1, output: 1 }, generate } });

    const result = await reviewTasks(tasks, { analyst, budget: { perDayUsd: 1 }, concurrency: 1 });
    const spent = expect.stringContaining("perDayUsd");
    expect(outcomes(result)).toEqual(["ready", "ready", spent, spent]);
    expect(result.spend).toMatchObject({ calls: 2, costUsd: 1 });
  });

  test("a stop keeps the verdicts so far", async () => {
    const stop = new AbortController();
    const options = { analyst: businessAnalyst(), signal: stop.signal, onProgress: () => stop.abort() };
    const stopped = "The run was stopped.";
    expect(outcomes(await reviewTasks(tasks, options))).toEqual(["unclear", stopped, stopped, stopped]);
  });
});
