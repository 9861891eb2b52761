import type { Meter, Usage } from "@joan-agents/core";
import { z } from "zod";

export const answerSchema = z.object({ answer: z.string().min(1) });

/** A job's context that remembers what was metered, said and slept. Its clock never really waits. */
export function job(signal?: AbortSignal) {
  const authorized: Usage[] = [];
  const recorded: (Usage & { failed: boolean })[] = [];
  const warnings: string[] = [];
  const sleeps: number[] = [];
  let now = 0;
  const meter: Meter = {
    authorize: async (_model, estimate) => void authorized.push(estimate),
    record: async (_model, usage, options) =>
      void recorded.push({ ...usage, failed: options?.failed ?? false }),
  };
  const clock = {
    now: () => now,
    async sleep(ms: number) {
      sleeps.push(ms);
      now += ms;
    },
  };
  const warn = (message: string) => void warnings.push(message);
  return { meter, clock, signal, warn, authorized, recorded, warnings, sleeps };
}
