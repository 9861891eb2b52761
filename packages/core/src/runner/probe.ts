import { randomUUID } from "node:crypto";
import type { Agent } from "../contracts/agent.js";
import { ModelError } from "../errors.js";
import type { JudgeOptions } from "../judge/judge.js";
import { judgeTask } from "../judge/judge-task.js";
import { withLinkedSignal } from "../signals.js";
import { judgeOptions, noteAnswer } from "./model-calls.js";
import type { Runner } from "./runner.js";

const SAMPLE_TASK = {
  id: "probe",
  title: "Show the version number on the About page",
  description: "The About page shows the version of the running release.",
};

async function askSample(runner: Runner, agent: Agent): Promise<ModelError | undefined> {
  const answered = new AbortController();
  try {
    const { failure } = await withLinkedSignal([runner.signal, answered.signal], async (signal) => {
      const usual = judgeOptions(runner, agent.role, `probe:${randomUUID()}`, signal);
      const options: JudgeOptions = {
        ...usual,
        onCall(call) {
          usual.onCall?.(call);
          // One reply is proof enough, and a plan would take many.
          if (!call.failed) answered.abort();
        },
      };
      return agent.role === "ba"
        ? judgeTask(agent, SAMPLE_TASK, options)
        : judgeTask(agent, SAMPLE_TASK, options);
    });
    if (failure !== undefined && !answered.signal.aborted) return new ModelError("unavailable", failure);
    noteAnswer(runner, agent.role);
    return undefined;
  } catch (error) {
    if (answered.signal.aborted) return undefined;
    if (error instanceof ModelError) return error;
    throw error;
  }
}

/**
 * Finds out whether an agent's model works, by one call about a harmless task, and resolves with its failure if not.
 * Callers at the same time share the call.
 */
export function probeModel(runner: Runner, agent: Agent): Promise<ModelError | undefined> {
  const health = runner.models[agent.role];
  health.probe ??= askSample(runner, agent).finally(() => {
    health.probe = undefined;
  });
  return health.probe;
}
