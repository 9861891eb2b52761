import { posix } from "node:path";
import { architect } from "@joan-agents/agents-architect";
import type { Codebase } from "@joan-agents/codebase";
import { judgeTask, type Spend } from "@joan-agents/core";
import { memoryLedger } from "@joan-agents/core/internal";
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
  /** The commit before the change. Without one, the folder is taken as it stands. */
  commit?: string;
  files: string[];
}

export interface Located {
  ranked: string[];
  /** Why the model gave no plan. */
  failure?: string;
}

/** Names the files for a case as the configured Architect would. */
export interface Locator {
  method: string;
  locate(each: Case, codebase: Codebase): Promise<Located>;
  /** Absent without a model. */
  spend(): Promise<Spend | undefined>;
}

const byRules: Locator = {
  method: "rules",
  async locate({ title, description }, codebase) {
    return { ranked: (await codebase.rank({ title, description })).map(({ path }) => path) };
  },
  spend: async () => undefined,
};

/** Without a config it always uses rules, so that a key in the environment alone cannot run up a bill. */
export async function chooseLocator(context: Context, project: Project): Promise<Locator> {
  const model =
    project.configPath === undefined ? undefined : await configuredModel(context, project, "architect");
  if (!model) return byRules;

  const guidance = await readGuidance(project, "architect");
  const ledger = openProjectJournal(project);
  const run = `eval:${Date.now()}`;
  const total = memoryLedger();
  let count = 0;

  return {
    method: model.id,
    spend: () => total.spentBy(run),
    async locate(each, codebase) {
      const { value: plan, failure } = await judgeTask(architect({ codebase, model, guidance }), each, {
        account: `${run}:${++count}`,
        budget: project.config.budget,
        ledger,
        signal: context.signal,
        warn: context.out.warn,
        onCall: (call) => void total.record({ ...call, account: run }),
      });
      if (!plan) return { ranked: [], failure };
      const files = plan.subtasks
        .filter(({ id }) => id.startsWith("DEV-"))
        .flatMap((subtask) => subtask.files);
      return { ranked: [...new Set(files.map(({ path }) => posix.normalize(path)))] };
    },
  };
}
