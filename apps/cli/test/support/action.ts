import { execFile } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { data, Evaluator, Lexer, Parser } from "@actions/expressions";
import { parse } from "yaml";
import type { workspace } from "./cli.js";

export const ROOT = fileURLToPath(new URL("../../../..", import.meta.url));
export const ACTION = parse(readFileSync(join(ROOT, "action.yml"), "utf8"));

/** Evaluates an expression with GitHub's own library. */
function evaluate(expression: string, contexts: object): string {
  const { tokens } = new Lexer(expression.replace("always()", "true")).lex();
  const tree = new Parser(tokens, Object.keys(contexts), []).parse();
  return new Evaluator(tree, JSON.parse(JSON.stringify(contexts), data.reviver)).evaluate().coerceString();
}

function expand(values: object = {}, contexts: object): Record<string, string> {
  const fill = (value) => String(value).replace(/\$\{\{(.*?)\}\}/g, (_, code) => evaluate(code, contexts));
  return Object.fromEntries(Object.entries(values).map(([name, value]) => [name, fill(value)]));
}

interface Job {
  inputs: Record<string, string>;
  event?: string;
  payload?: object;
  env?: Record<string, string>;
  cacheMode?: "read" | "write";
}

/** Runs the steps of `action.yml` in a workspace, as a runner would. The jobs of one runner share a cache. */
export function actionRunner(project: ReturnType<typeof workspace>, repository: string) {
  const cache = new Map<string, string>();
  let runId = 0;

  function useCache(action: string, inputs: Record<string, string>, mode: Job["cacheMode"]) {
    const { path, key, "restore-keys": prefix, "lookup-only": lookupOnly } = inputs;
    if (action.startsWith("actions/cache/save@")) {
      if (mode === "write" && existsSync(path)) cache.set(key, readFileSync(path, "utf8"));
      return {};
    }
    const found = [...cache.keys()].findLast((each) => each === key || (prefix && each.startsWith(prefix)));
    if (found && !lookupOnly) writeFileSync(path, cache.get(found));
    return { "cache-hit": found ? String(found === key) : "" };
  }

  async function run({ inputs: given, event = "schedule", payload = {}, env, cacheMode = "write" }: Job) {
    const temp = mkdtempSync(join(project.env.HOME, "job-"));
    const summary = join(temp, "summary.md");
    writeFileSync(summary, "");
    const github = { repository, event_name: event, event: payload, run_id: ++runId, run_attempt: 1 };
    const defaults = Object.entries(ACTION.inputs).map(([name, input]) => [name, input.default ?? ""]);
    const inputs = { ...expand(Object.fromEntries(defaults), { github }), ...given };
    const contexts = { github, inputs, runner: { temp }, steps: {} };
    const runnerEnv = {
      GITHUB_ACTION_PATH: ROOT,
      GITHUB_EVENT_NAME: event,
      GITHUB_STEP_SUMMARY: summary,
      RUNNER_TEMP: temp,
    };
    const job = { code: 0, log: "" };

    function runScript(step) {
      const { folder } = expand({ folder: step["working-directory"] ?? "." }, contexts);
      // With the workspace's empty home, pnpm would install this repository's dependencies again from nothing.
      const base =
        step.id === "build" ? { ...process.env, ...runnerEnv } : { ...project.env, ...env, ...runnerEnv };
      const options = {
        cwd: resolve(project.directory, folder),
        env: { ...base, ...expand(step.env, contexts) },
      };
      return new Promise((done) => {
        execFile("bash", ["-eo", "pipefail", "-c", step.run], options, (error, stdout, stderr) => {
          job.log += stdout + stderr;
          job.code ||= Number(error?.code ?? 0);
          done(undefined);
        });
      });
    }

    for (const step of ACTION.runs.steps) {
      const { id = "unnamed", if: condition = "true", uses } = step;
      const isDue =
        (job.code === 0 || condition.includes("always()")) && evaluate(condition, contexts) === "true";
      contexts.steps[id] = { outcome: isDue ? "success" : "skipped" };
      if (!isDue) continue;
      if (uses) contexts.steps[id].outputs = useCache(uses, expand(step.with, contexts), cacheMode);
      else await runScript(step);
    }
    return { ...job, summary: readFileSync(summary, "utf8") };
  }

  return { run, cached: () => [...cache].flat().join("\n") };
}
