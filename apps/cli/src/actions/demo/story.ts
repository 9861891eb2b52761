import type { Task, TaskPhase, Verification, WorkflowClient } from "@joan-agents/core";
import { describeConflicts } from "../../output/build-status.js";
import { AGENT_NAMES, STATE_NAMES } from "../../output/names.js";
import { style } from "../../output/style.js";
import { indent } from "../../output/text.js";
import { describeFigures } from "../report.js";
import { card, excerpt } from "./cards.js";
import type { Checkout } from "./git.js";
import {
  ANSWER,
  ANSWER_TO_MODEL,
  APPROVAL,
  BLOCKER,
  COLUMNS,
  FEATURE,
  FILLED_IN,
  LATER_ANSWER,
  OTHER_TASKS,
} from "./sample-backlog.js";
import { FIX, REGRESSION_TEST } from "./sample-repository.js";

/** The real agents, board and repository, and a function that prints the narration. */
export interface Stage {
  client: WorkflowClient;
  /** Absent without git. */
  checkout: Checkout | undefined;
  hasModel: boolean;
  runPass(): Promise<void>;
  verify(): Promise<Verification>;
  print(text: string): void;
}

const YOU = { author: { id: "you", name: "you", bot: false, trusted: true } };

const heading = (text: string): string => `\n${style.bold(text)}`;

export async function addBacklog(client: WorkflowClient): Promise<{ feature: Task; blocker: Task }> {
  await client.setUp();
  const feature = await client.add(FEATURE);
  const blocker = await client.add(BLOCKER);
  for (const task of OTHER_TASKS) await client.add(task);
  return { feature, blocker };
}

/** Plays the team's part while the agents take two tasks from To Do to Development. */
async function plan(
  { client, hasModel, runPass, print }: Stage,
  feature: Task,
  blocker: Task,
): Promise<void> {
  const { id, key } = feature;
  let commentsShown = 0;

  async function runAndShowComments(): Promise<void> {
    await runPass();
    const comments = (await client.show(id))?.comments ?? [];
    for (const { agent, text } of comments.slice(commentsShown)) {
      print(card(agent ? AGENT_NAMES[agent] : "You", text));
    }
    commentsShown = comments.length;
  }

  /** A model may ask again, or give up on a task. So each step is taken only for the tasks that wait for it. */
  async function respond(phase: TaskPhase, act: (id: string) => Promise<unknown>): Promise<void> {
    const waiting = (await client.survey()).filter(
      ({ task, state }) => state === phase && [id, blocker.id].includes(task.id),
    );
    for (const { task } of waiting) await act(task.id);
    if (waiting.length > 0) await runAndShowComments();
  }

  print(heading("1. The agents read a backlog of five tasks, and ask about this one"));
  print(card(`${key} ${FEATURE.title}`, FEATURE.description));
  await runAndShowComments();

  print(heading("2. You answer, and the task is planned"));
  await client.edit(id, { description: FILLED_IN });
  print(card("You, in the description", `TBD → ${COLUMNS}`));
  await client.comment(id, hasModel ? ANSWER_TO_MODEL : ANSWER, YOU);
  await runAndShowComments();
  await respond("needs-answer", (waiting) => client.comment(waiting, LATER_ANSWER, YOU));
  await respond("needs-answer", (waiting) => client.requestPlan(waiting, YOU));

  print(heading(`3. You approve this plan, and the plan for ${blocker.key}, which blocks it`));
  await respond("needs-review", (waiting) =>
    waiting === id ? client.comment(id, APPROVAL, YOU) : client.approve(waiting, YOU),
  );
}

async function showCollisions({ client, print }: Stage): Promise<void> {
  print(heading("4. You see which plans change the same files, before anyone builds them"));
  const lines = (await client.overview()).flatMap(({ task, conflicts }) =>
    describeConflicts(conflicts).map((note) => `${task.key} ${task.title} (${note})`),
  );
  print(card("joan-agents status", lines.join("\n") || "No two plans change the same file."));
}

/** Plays a developer's part: takes the next task, builds it on its branch, and has the branch checked. */
async function build({ client, checkout, verify, print }: Stage, blocker: Task): Promise<void> {
  print(heading("5. You, or a coding agent, ask what to build. The blocker comes first"));
  const task = await client.next();
  const brief = await client.brief(blocker.id);
  if (task?.id !== blocker.id || !brief.branch) {
    const view = await client.show(blocker.id);
    const status = view ? `${STATE_NAMES[view.state]}\n${view.comments.at(-1)?.text ?? ""}` : "";
    print(card(`${blocker.key} has no approved plan, so the demo builds nothing`, status));
    return;
  }
  print(card("joan-agents task next", `${task.key} ${task.title}`));
  const sections = ["Acceptance criteria", "Sub-tasks"];
  print(card(`joan-agents task brief ${task.key}`, excerpt(brief.markdown, sections)));

  if (!checkout) {
    print(heading("6. With git installed, the demo checks a branch against its plan"));
    print(indent("Git could not be run here, so `joan-agents verify` is left out."));
    return;
  }
  print(heading(`6. You commit the fix on ${brief.branch}, and forget its test`));
  await checkout.startBranch(brief.branch);
  await checkout.commit("Round discounts to the nearest cent", FIX);
  print(card("joan-agents verify", (await verify()).markdown));

  print(heading("7. You add the test"));
  await checkout.commit("Test the rounding of discounts", REGRESSION_TEST);
  print(card("joan-agents verify", (await verify()).markdown.split("\n", 1).join()));
}

/** Only the people are scripted. All that the agents and commands say is what they return in this run. */
export async function tellStory(stage: Stage): Promise<void> {
  const { client, print } = stage;
  const { feature, blocker } = await addBacklog(client);
  await plan(stage, feature, blocker);
  await showCollisions(stage);
  await build(stage, blocker);
  print(heading("What the agents did, and what it cost"));
  print(card("joan-agents report", describeFigures(await client.report())));
}
