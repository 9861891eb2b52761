import { ask } from "@joan-agents/agents-architect";
import { InputError, ModelError } from "@joan-agents/core";
import { manualClock } from "@joan-agents/core/testing";
import { estimateTokens, scripted } from "@joan-agents/llm";
import { expect, test } from "vitest";
import { finish, repository, round, step, told } from "./support/loop.js";

const read = (id: string, path: string, dependsOn?: string[]) => step(id, "read_file", { path }, dependsOn);
const searchesForEver = (_: unknown, index: number) =>
  round(step(`s${index}`, "grep", { pattern: `x${index}` }));

test("the first message holds a map, the conventions, the top-ranked files and the request", async () => {
  const model = scripted([finish("In `src/invoice.ts`.")]);
  const result = await ask("Where is totalOf?", {
    ...(await repository()),
    model,
    guidance: "Answer in haiku.",
  });
  expect(result).toEqual({ answer: "In `src/invoice.ts`.", answered: true, steps: [] });
  expect(told(model.calls[0])).toMatch(/src\/auth\.ts.*whole cents.*cents: number.*Where is totalOf\?$/s);
  expect(model.calls[0].system).toContain("Answer in haiku.");
});

test("steps are reported as they happen, and their observations go back", async () => {
  const seen: string[] = [];
  const model = scripted((_, index) => {
    seen.push("asked");
    return [round(read("a", "src/auth.ts"), read("b", "README.md")), finish("Done.")][index];
  });
  const { steps } = await ask("?", { ...(await repository()), model, onStep: ({ id }) => seen.push(id) });
  expect(seen).toEqual(["asked", "a", "b", "asked"]);
  expect(steps[0]).toMatchObject({ tool: "read_file", args: { path: "src/auth.ts" }, ok: true });
  for (const { observation } of steps) expect(told(model.calls[1])).toContain(observation);
});

test("a failed step skips what depends on it, and the planner corrects course", async () => {
  const model = scripted([
    round(
      read("a", "src/nope.ts"),
      read("b", "src/auth.ts", ["a"]),
      read("c", "AGENTS.md", ["b"]),
      read("d", "README.md"),
    ),
    round(read("e", "src/auth.ts")),
    finish("Found."),
  ]);
  const { steps, answer } = await ask("?", { ...(await repository()), model });
  expect(steps.map(({ ok }) => ok)).toEqual([false, false, false, true, true]);
  expect(steps[2].observation).toContain("depends on step b");
  expect(steps[4].observation).toContain("signIn");
  expect(answer).toBe("Found.");
});

test("a result that comes with new steps waits for their observations", async () => {
  const early = { steps: [read("a", "README.md")], result: "A guess." };
  const { answer } = await ask("?", { ...(await repository()), model: scripted([early, finish("Known.")]) });
  expect(answer).toBe("Known.");
});

test("an empty plan gets one request for the result", async () => {
  const { codebase } = await repository();
  const model = scripted([round(), finish("Nothing to do.")]);
  expect((await ask("?", { codebase, model })).answer).toBe("Nothing to do.");
  expect(told(model.calls[1])).toContain("Give your result now");

  const mute = scripted(() => round());
  expect(await ask("?", { codebase, model: mute })).toMatchObject({ answered: false, steps: [] });
  expect(mute.calls).toHaveLength(2);
});

test("a repeated step is not run again, and a round of nothing else ends the loop", async () => {
  const again = step("b", "read_file", { startLine: null, path: "src/auth.ts" });
  const model = scripted((_, index) => round(index === 0 ? read("a", "src/auth.ts") : again));
  const { answer, steps } = await ask("?", { ...(await repository()), model });
  expect(steps[1].observation).toContain("same as step a");
  expect(answer).toContain("repeated");
  expect(model.calls).toHaveLength(3);
});

test("steps past the eighth of a round are not run", async () => {
  const many = Array.from({ length: 10 }, (_, at) =>
    step(`s${at}`, "list_files", { path: `src${"/".repeat(at)}` }),
  );
  const { steps } = await ask("?", {
    ...(await repository()),
    model: scripted([round(...many), finish(".")]),
  });
  expect(steps.map(({ ok }) => ok)).toEqual([...Array(8).fill(true), false, false]);
});

test("the cap on rounds ends a search", async () => {
  const model = scripted(searchesForEver);
  const { answered, steps } = await ask("?", { ...(await repository()), model, limits: { maxRounds: 3 } });
  expect(answered).toBe(false);
  expect(steps.map(({ ok }) => ok)).toEqual([true, true, true, false]);
});

test("the cap on time ends a search", async () => {
  let now = 0;
  const clock = { ...manualClock(), now: () => now };
  const model = scripted((request, index) => {
    now += 500_000;
    return searchesForEver(request, index);
  });
  expect((await ask("?", { ...(await repository()), model, clock })).answer).toContain("time was up");
  expect(model.calls).toHaveLength(3);
});

test.each([8192, 32_768])("huge files cannot overflow a context of %i tokens", async (contextTokens) => {
  const { codebase } = await repository({ "big.txt": "发票 the quick brown fox\n".repeat(20_000) });
  const model = scripted(
    (request, index) => {
      if (told(request).includes("Give your result now")) return finish("As far as I got.");
      const reads = [1, 2, 3, 4].map((at) =>
        step(`r${at}`, "read_file", { path: "big.txt", startLine: index * 9 + at }),
      );
      return round(...reads, step("g", "grep", { pattern: `the|${index}` }));
    },
    { contextTokens },
  );
  expect((await ask("the fox", { codebase, model, confirmEdit: () => false })).answered).toBe(true);
  const { system, jsonSchema, messages } = model.calls.at(-1);
  expect(told(model.calls.at(-1))).toContain("context was full");
  const sent = system + JSON.stringify(jsonSchema) + messages.map(({ text }) => text).join("");
  expect(estimateTokens(sent)).toBeLessThan(contextTokens * 0.85);
});

test("a model's failure is thrown, and a stop runs no further step", async () => {
  const { codebase } = await repository();
  const refusal = new ModelError("refused", "No.");
  await expect(ask("?", { codebase, model: scripted([refusal]) })).rejects.toBe(refusal);

  const stop = new AbortController();
  const ran: string[] = [];
  const asking = ask("?", {
    codebase,
    model: scripted([round(read("a", "README.md"), read("b", "AGENTS.md"))]),
    signal: stop.signal,
    onStep({ id }) {
      ran.push(id);
      stop.abort();
    },
  });
  await expect(asking).rejects.toMatchObject({ name: "AbortError" });
  expect(ran).toEqual(["a"]);
});

test("an empty or oversized request, or a tiny context, is refused before any call", async () => {
  const { codebase } = await repository();
  const model = scripted([], { contextTokens: 16_000 });
  await expect(ask(" ", { codebase, model })).rejects.toThrow(InputError);
  await expect(ask("word ".repeat(10_000), { codebase, model })).rejects.toThrow(/into a file/);
  await expect(ask("?", { codebase, model: { ...model, contextTokens: 4096 } })).rejects.toThrow(
    /contextTokens/,
  );
  expect(model.calls).toEqual([]);
});
