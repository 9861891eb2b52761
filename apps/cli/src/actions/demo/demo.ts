import {
  boardClient,
  InputError,
  ModelError,
  type RunnerOptions,
  runAgents,
  type Task,
} from "@joan-agents/core";
import type { Context } from "../../context.js";
import { style } from "../../output/style.js";
import { indent, table } from "../../output/text.js";
import { createAgents } from "../../wiring/agents.js";
import { withBoard } from "../../wiring/board.js";
import { openProjectCodebase } from "../../wiring/codebase.js";
import { loadProject } from "../../wiring/project.js";
import { runnerOptions } from "../../wiring/runner.js";
import { verifierOptions } from "../verify.js";
import { initRepository } from "./git.js";
import { BUDGET_USD, inSampleProject, type ModelFlags } from "./project.js";
import { addBacklog, tellStory } from "./story.js";

export interface DemoFlags extends ModelFlags {
  serve?: boolean;
  port?: number;
}

function introduce({ llm }: ModelFlags): string {
  const method =
    llm === "none"
      ? "No AI model is used, so they follow fixed rules."
      : `They use your model (${llm}), which can take several minutes. The demo spends at most $${BUDGET_USD}.`;
  return `${style.bold("joan-agents demo")}
The real agents work on a sample backlog and repository, in a temporary folder.
${method}`;
}

/** The demo has no config to edit, so these messages name the flag or the variable to set. */
function checkModelFlags({ llm, model }: ModelFlags, env: Context["env"]): void {
  if (llm === "none" && model) throw new InputError("--model needs --llm, which names the model's provider.");
  if (llm === "anthropic" && !env.ANTHROPIC_API_KEY?.trim()) {
    throw new InputError("--llm anthropic needs an API key. Set ANTHROPIC_API_KEY.");
  }
  if (llm !== "openai") return;
  if (!model)
    throw new InputError("--llm openai needs --model, with the name that your server gives the model.");
  if (!env.OPENAI_API_KEY?.trim() && !env.OPENAI_BASE_URL?.trim()) {
    throw new InputError(
      "Set OPENAI_API_KEY to use OpenAI, or OPENAI_BASE_URL for a local server, such as http://localhost:11434/v1.",
    );
  }
}

const NEXT_STEPS = [
  ["joan-agents demo --serve", "Answer and approve in the review page yourself"],
  ["joan-agents check backlog.csv", "See which of your own tasks are unclear"],
  ["joan-agents init", "Start a board in your repository, or add --board to use your tracker"],
  [
    "joan-agents demo --llm anthropic",
    "Let a model ask the questions and write the plans (or: claude-code, openai)",
  ],
];

function describeEnd(env: Context["env"], tasks: Task[]): string {
  const board = table(tasks.map(({ key, title, column, tags }) => [key, title, column, tags.join(", ")]));
  const fromClone =
    env.npm_lifecycle_event === "start" ? ["", "In this clone, write `npm start --` for `joan-agents`."] : [];
  return [
    "",
    style.bold("The board now"),
    indent(board.join("\n")),
    "",
    style.bold("Try next"),
    indent([...table(NEXT_STEPS), ...fromClone].join("\n")),
  ].join("\n");
}

/** The story cannot go on after a failure, so it ends the demo. */
async function runPass(options: RunnerOptions): Promise<void> {
  const { outage, tasks } = await runAgents(options);
  options.signal?.throwIfAborted();
  const failure = outage ?? tasks.find(({ outcome }) => outcome === "failed" || outcome === "deferred");
  if (failure) throw new ModelError("unavailable", `The demo cannot go on. ${failure.message}`);
}

async function play(context: Context, flags: ModelFlags, env: Context["env"]): Promise<void> {
  const { out, signal } = context;
  const checkout = await initRepository(context.cwd, env);
  const project = await loadProject(context);
  const repository = await openProjectCodebase(project);
  await withBoard(context, project, async (board) => {
    const options = runnerOptions(context, project, {
      board,
      agents: await createAgents(context, project),
      onEvent({ type, message }) {
        if (type === "warning" || type === "backoff") out.warn(message);
        else out.progress(message);
      },
    });
    const client = boardClient({ board, signal, repository, ledger: options.ledger });
    out.print(introduce(flags));
    await tellStory({
      client,
      checkout,
      hasModel: flags.llm !== "none",
      runPass: () => runPass(options),
      verify: async () => client.verify(await verifierOptions(context, project, repository)),
      print: out.print,
    });
    const tasks = await client.list();
    const listed = tasks.map(({ id, title, column, tags }) => ({ id, title, column, tags }));
    out.result({ tasks: listed }, () => describeEnd(env, tasks));
  });
}

async function serveBacklog(context: Context, port = 0): Promise<void> {
  await withBoard(context, await loadProject(context), (board) => addBacklog(boardClient({ board })));
  const { serve } = await import("../serve.js");
  await serve(context, { port }, "warn");
}

export function demo(context: Context, flags: DemoFlags): Promise<void> {
  checkModelFlags(flags, context.env);
  return inSampleProject(context, flags, (sample) =>
    flags.serve ? serveBacklog(sample, flags.port) : play(sample, flags, context.env),
  );
}
