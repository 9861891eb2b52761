import { posix } from "node:path";
import { architect } from "@joan-agents/agents-architect";
import type { Codebase } from "@joan-agents/codebase";
import {
  createMeter,
  isTaskFailure,
  listedCriteria,
  memoryLedger,
  numberCriteria,
  type Spend,
} from "@joan-agents/core";
import type { Context } from "../context.js";
import { readGuidance } from "./agents.js";
import { configuredModel } from "./models.js";
import type { Project } from "./project.js";
import { openProjectJournal } from "./runner.js";

/** A task, and the files that its real change touched. */
export interface Case {
  id: string;
  title: string;
  description: string;
  repo: string;
  files: string[];
  codebase: Codebase;
}

export interface Located {
  ranked: string[];
  /** Why the model gave no plan. */
  failure?: string;
}

/** Names the files for a case as the configured Architect would. */
export interface Locator {
  method: string;
  locate(each: Case): Promise<Located>;
  /** Absent without a model. */
  spend(): Spend | undefined;
}

const byRules: Locator = {
  method: "rules",
  async locate({ codebase, title, description }) {
    return { ranked: (await codebase.rank({ title, description })).map(({ path }) => path) };
  },
  spend: () => undefined,
};

/** Without a config it is always rules, so that a key in the environment alone cannot run up a bill. */
export async function chooseLocator(context: Context, project: Project): Promise<Locator> {
  const model =
    project.configPath === undefined ? undefined : await configuredModel(context, project, "architect");
  if (!model) return byRules;

  const guidance = await readGuidance(project, "architect");
  const ledger = openProjectJournal(project);
  const run = `eval:${Date.now()}`;
  const total = memoryLedger();
  let spend = await total.spentBy(run);
  let count = 0;

  return {
    method: model.id,
    spend: () => spend,
    async locate({ id, title, description, codebase }) {
      const meter = createMeter({
        account: `${run}:${++count}`,
        budget: project.config.budget,
        ledger,
        onCall: (call) => void total.record({ ...call, account: run }),
      });
      const criteria = numberCriteria(listedCriteria(description));
      try {
        const { subtasks } = await architect({ codebase, model, guidance }).plan(
          { task: { id, key: id, title, description }, thread: [], criteria, assumptions: [] },
          { meter, signal: context.signal, warn: context.out.warn },
        );
        const files = subtasks
          .filter((subtask) => subtask.id.startsWith("DEV-"))
          .flatMap((subtask) => subtask.files);
        return { ranked: [...new Set(files.map(({ path }) => posix.normalize(path)))] };
      } catch (error) {
        if (isTaskFailure(error)) return { ranked: [], failure: error.message };
        throw error;
      } finally {
        meter.release();
        spend = await total.spentBy(run);
      }
    },
  };
}
