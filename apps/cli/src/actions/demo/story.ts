import type { BoardClient, Summary, TaskView } from "@joan-agents/core";
import { style } from "../../output/style.js";
import { indent } from "../../output/text.js";
import { ANSWER, FEATURE, FEEDBACK, OTHER_TASKS } from "./sample-backlog.js";

/** The real agents and board, and where to tell of them. */
export interface Stage {
  client: BoardClient;
  runPass(): Promise<Summary>;
  print(text: string): void;
}

const YOU = { author: { id: "you", name: "you", bot: false, trusted: true } };

/** Puts the sample backlog on the board, and returns the id of the task to follow. */
export async function addBacklog(client: BoardClient): Promise<string> {
  await client.setUp();
  const { id } = await client.add(FEATURE);
  for (const task of OTHER_TASKS) await client.add(task);
  return id;
}

function card(title: string, text: string): string {
  const edge = style.dim("│");
  const lines = text.split("\n").map((line) => `${edge} ${line}`.trimEnd());
  return `\n${indent([`${style.dim("┌")} ${style.cyan(title)}`, ...lines].join("\n"))}`;
}

/** Plays a person's part while the agents take one task from To Do to Development. */
export async function tellStory({ client, runPass, print }: Stage): Promise<void> {
  const id = await addBacklog(client);
  let chapter = 0;
  let commentsShown = 0;

  async function view(): Promise<TaskView> {
    const task = await client.show(id);
    if (!task) throw new Error("The demo's task has gone from its board.");
    return task;
  }

  async function showNewComments(): Promise<void> {
    const { comments } = await view();
    for (const { kind, text } of comments.slice(commentsShown)) {
      const speaker =
        kind === "person" ? "You" : kind === "plan" || kind === "closing" ? "Architect" : "Business Analyst";
      print(card(speaker, text));
    }
    commentsShown = comments.length;
  }

  async function scene(heading: string, act?: () => Promise<unknown>): Promise<void> {
    print(`\n${style.bold(`${++chapter}. ${heading}`)}`);
    await act?.();
    await showNewComments();
    const { tasks } = await runPass();
    const reports = tasks
      .filter(({ outcome }) => !outcome.startsWith("awaiting"))
      .map(({ message }) => message);
    print(`\n${indent(reports.map(style.green).join("\n"))}`);
    await showNewComments();
  }

  await scene("The agents read a backlog of four tasks. We follow this one", async () =>
    print(card(FEATURE.title, FEATURE.description)),
  );
  await scene("You answer, and the task is planned", () => client.comment(id, ANSWER, YOU));
  await scene("You ask for a change", () => client.revise(id, FEEDBACK, YOU));
  print(card("The plan, attached to the task", (await view()).plan?.markdown ?? ""));
  await scene("You approve, and the task goes to Development", () => client.approve(id, YOU));
  print(card("The task's description now", (await view()).task.description));
}
