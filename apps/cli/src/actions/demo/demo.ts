import { boardClient, runAgents, type Task } from "@joan-agents/core";
import type { Context } from "../../context.js";
import { style } from "../../output/style.js";
import { indent, table } from "../../output/text.js";
import { createAgents } from "../../wiring/agents.js";
import { withBoard } from "../../wiring/board.js";
import { openProjectCodebase } from "../../wiring/codebase.js";
import { loadProject } from "../../wiring/project.js";
import { initRepository } from "./git.js";
import { inSampleProject } from "./project.js";
import { addBacklog, tellStory } from "./story.js";

export interface DemoFlags {
  serve?: boolean;
  port?: number;
}

const INTRODUCTION = `${style.bold("joan-agents demo")}
The real agents, on a sample backlog and repository in a temporary folder. With no model, they use rules.`;

const NEXT_STEPS = [
  ["joan-agents demo --serve", "Answer and approve in the review page yourself"],
  ["joan-agents check backlog.csv", "See which of your own tasks are unclear"],
  ["joan-agents init", "Start a board in your repository, or add --board to use your tracker"],
  ["export ANTHROPIC_API_KEY=...", "Let a model ask sharper questions and write real plans"],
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

async function play(context: Context, env: Context["env"]): Promise<void> {
  const { out, signal } = context;
  const checkout = await initRepository(context.cwd, env);
  const project = await loadProject(context);
  await withBoard(context, project, async (board) => {
    const client = boardClient({ board, signal, repository: await openProjectCodebase(project) });
    const agents = await createAgents(context, project);
    out.print(INTRODUCTION);
    await tellStory({
      client,
      checkout,
      runPass: () => runAgents({ board, agents, signal }),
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
  return inSampleProject(context, (sample) =>
    flags.serve ? serveBacklog(sample, flags.port) : play(sample, context.env),
  );
}
