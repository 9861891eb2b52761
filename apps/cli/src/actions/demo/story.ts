import type { Summary, Task, TaskView, WorkflowClient } from "@joan-agents/core";
import { AGENT_NAMES } from "../../output/names.js";
import { style } from "../../output/style.js";
import { indent } from "../../output/text.js";
import { card, excerpt } from "./cards.js";
import type { Checkout } from "./git.js";
import { ANSWER, APPROVAL, BLOCKER, COLUMNS, FEATURE, FILLED_IN, OTHER_TASKS } from "./sample-backlog.js";
import { FIX, REGRESSION_TEST } from "./sample-repository.js";

/** The real agents, board and repository, and a function that prints the narration. */
export interface Stage {
  client: WorkflowClient;
  /** Absent without git. */
  checkout: Checkout | undefined;
  runPass(): Promise<Summary>;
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

/** Plays the team's part while the agents take a task from To Do to Development. */
async function plan({ client, runPass, print }: Stage): Promise<void> {
  const { feature, blocker } = await addBacklog(client);
  const { id, key } = feature;
  let commentsShown = 0;

  async function runAndShowComments(): Promise<void> {
    await runPass();
    const comments: TaskView["comments"] = (await client.show(id))?.comments ?? [];
    for (const { agent, text } of comments.slice(commentsShown)) {
      print(card(agent ? AGENT_NAMES[agent] : "You", text));
    }
    commentsShown = comments.length;
  }

  print(heading("1. The agents read a backlog of four tasks, and ask about this one"));
  print(card(`${key} ${FEATURE.title}`, FEATURE.description));
  await runAndShowComments();

  print(heading("2. You answer, and the task is planned"));
  await client.edit(id, { description: FILLED_IN });
  print(card("You, in the description", `TBD → ${COLUMNS}`));
  await client.comment(id, ANSWER, YOU);
  await runAndShowComments();

  print(heading(`3. You approve this plan, and that of ${blocker.key}, which was clear from the start`));
  await client.comment(id, APPROVAL, YOU);
  await client.approve(blocker.id, YOU);
  await runAndShowComments();
}

/** Plays a developer's part: takes the next task, builds it on its branch, and has the branch checked. */
async function build({ client, checkout, print }: Stage): Promise<void> {
  const task = await client.next();
  const brief = task && (await client.brief(task.id));
  if (!task || !brief?.branch) throw new Error("The demo's board has no task to build.");

  print(heading("4. You, or a coding agent, ask what to build. The blocker comes first"));
  print(card("joan-agents task next", `${task.key} ${task.title}`));
  const sections = ["Acceptance criteria", "Sub-tasks"];
  print(card(`joan-agents task brief ${task.key}`, excerpt(brief.markdown, sections)));

  if (!checkout) {
    print(heading("5. With git installed, the demo ends by checking a branch against its plan"));
    print(indent("Git could not be run here, so `joan-agents verify` is left out."));
    return;
  }
  print(heading(`5. You commit the fix on ${brief.branch}, and forget its test`));
  await checkout.startBranch(brief.branch);
  await checkout.commit("Round discounts to the nearest cent", FIX);
  print(card("joan-agents verify", (await client.verify()).markdown));

  print(heading("6. You add the test"));
  await checkout.commit("Test the rounding of discounts", REGRESSION_TEST);
  print(card("joan-agents verify", (await client.verify()).markdown.split("\n", 1).join()));
}

/** Only the people are scripted. All that the agents and commands say is what they return in this run. */
export async function tellStory(stage: Stage): Promise<void> {
  await plan(stage);
  await build(stage);
}
