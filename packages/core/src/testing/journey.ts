import { systemClock } from "../clock.js";
import type { Task } from "../contracts/task.js";
import type { RunOptions } from "../runner/options.js";
import { runAgents } from "../runner/run-agents.js";
import { CONFLICTS_LABEL } from "../thread/postscript.js";
import { fixedAgents } from "./agents.js";
import { ContractViolation, ensure, show } from "./check.js";
import { manualClock } from "./clock.js";
import { type Fault, withFaults } from "./faults.js";
import { type Harness, uniqueWord } from "./harness.js";

/** The write at which the process is stopped, as if it had crashed. */
export interface Interruption {
  index: number;
  when: NonNullable<Fault>;
}

/** A task's final state, without the ids, links and footers in which any two tasks differ. */
export interface TaskResult {
  column: string;
  tags: string[];
  description: string;
  comments: string[];
  plan: string | undefined;
}

/** One task on its way through the workflow. */
export interface Journey {
  /** Runs one agent once, and resolves with the writes that it began. `when` starts the text of a failure. */
  pass(role: "ba" | "architect", when: string, interruption?: Interruption): Promise<string[]>;
  sayAsPerson(body: string): Promise<void>;
  result(): Promise<TaskResult>;
}

export const DESCRIPTION = "Accountants want a *file* of `invoice_list`.\n\n- 导出 🚀\n- one row each";

export const READ_BACK =
  "The runner reads the task to learn what was applied. Make each write visible to the very next read, and return comments whole, with their last line.";

const PERSON = { id: "reviewer", name: "Reviewer", bot: false, trusted: true };

/** The agents reach the task by its id, or through the queue, where a tag keeps them from all other tasks. */
export async function startJourney(harness: Harness, via: "id" | "queue"): Promise<Journey> {
  const { board, options } = harness;
  const word = uniqueWord();
  const onlyTag = via === "queue" ? await harness.newTag() : undefined;
  const task: Task = await harness.add({
    title: `Export invoices ${word}`,
    description: DESCRIPTION,
    tags: onlyTag ? [harness.tags[0], onlyTag] : [harness.tags[0]],
  });
  const run: Omit<RunOptions, "board" | "agents"> = {
    workflow: { columns: options.columns, onlyTag: onlyTag?.name },
    taskId: onlyTag ? undefined : task.id,
    clock: options.pace ? systemClock : manualClock(),
  };

  // All journeys plan the same files, so each one's plan names those before it as colliding.
  const comparable = (text: string): string =>
    text
      .replace(new RegExp(`^.*${CONFLICTS_LABEL}.*$`, "gm"), "")
      .replace(/^.*joan-agents ·.*$/gm, "")
      .replace(/https?:\/\/\S+|plan\\?-\S+\.md/g, "")
      .replaceAll(word, "")
      .trim();

  return {
    async pass(role, when, interruption) {
      const writes: string[] = [];
      const crash = new AbortController();
      const crashing = withFaults(board, ({ method, index }) => {
        if (crash.signal.aborted) return "before";
        writes.push(method);
        if (index !== interruption?.index) return undefined;
        crash.abort();
        return interruption.when;
      });
      const agents = fixedAgents.filter((agent) => agent.role === role);
      const summary = await runAgents({ ...run, board: crashing, agents, signal: crash.signal }).catch(
        (error: unknown) => {
          throw new ContractViolation(`${when}, the run ended with ${show(error)}.`, READ_BACK);
        },
      );
      const trouble = summary.tasks.find(({ outcome }) => ["failed", "paused", "skipped"].includes(outcome));
      ensure(
        crash.signal.aborted || (summary.ok && !trouble),
        `${when}, a pass reported ${show(summary.outage?.message ?? trouble?.message)}.`,
        trouble?.outcome === "skipped"
          ? `Two reads of the task disagreed. ${READ_BACK}`
          : "Fix the call that the report names.",
      );
      return writes;
    },

    async sayAsPerson(body) {
      if (options.commentAsPerson) return void (await options.commentAsPerson(task.id, body));
      const { author } = await board.addComment(task.id, {
        body,
        idempotencyKey: uniqueWord(),
        author: PERSON,
      });
      ensure(
        !author.bot,
        "The adapter's account is a bot, so the kit cannot answer or approve with it.",
        "Pass the commentAsPerson option. If the account is a person's, set Author.bot to false.",
      );
    },

    async result() {
      const { column, tags, description } = await harness.read(task.id);
      const plan = await board.documents?.get?.(task.id, `plan-${task.id}.md`);
      return {
        column,
        tags: tags.filter((name) => name !== onlyTag?.name).sort(),
        description: comparable(description),
        comments: (await harness.thread(task.id)).map(({ body }) => comparable(body)),
        plan: plan && comparable(plan.content),
      };
    },
  };
}
