import { type ColumnNames, sameName, type TagNames } from "../../workflow/options.js";
import { ensure, show, skip, wording } from "../check.js";
import type { Check, Harness } from "../harness.js";
import {
  DESCRIPTION,
  type Interruption,
  type Journey,
  READ_BACK,
  startJourney,
  type TaskResult,
} from "../journey.js";

interface Stage {
  name: string;
  /** What a person says first. */
  prompt?: string;
  agent: "ba" | "architect";
  column: keyof ColumnNames;
  tag: keyof TagNames;
  /** How the agent's comment starts. */
  opening: string;
}

const PLAN = {
  agent: "architect",
  column: "analyse",
  tag: "planPendingApproval",
  opening: "Plan ready for review.",
} as const;
const HAND_OVER = {
  agent: "architect",
  column: "development",
  tag: "planned",
  opening: "Plan approved.",
} as const;

const STAGES: Stage[] = [
  {
    name: "the questions",
    agent: "ba",
    column: "analyse",
    tag: "needsClarification",
    opening: "## Clarification Needed",
  },
  {
    name: "the Ready verdict",
    prompt: "1: CSV, please",
    agent: "ba",
    column: "analyse",
    tag: "ready",
    opening: "Clarification received.",
  },
  { name: "the plan", ...PLAN },
  { name: "the revision", prompt: "@revise-plan Add a header row", ...PLAN },
  { name: "the hand-over", prompt: "Looks good, @approve-plan", ...HAND_OVER },
];

/** A stage of the clean run: its first pass's writes, and where it ended. */
interface Reference {
  stage: Stage;
  writes: string[];
  result: TaskResult;
}

// One pass finishes the stage, one handles what the tracker's own rules changed, and one finds nothing to do.
const MAX_PASSES = 3;

/** Runs passes until one writes nothing. */
async function settle(journey: Journey, stage: Stage, when: string): Promise<void> {
  let writes: string[] = [];
  for (let pass = 0; pass < MAX_PASSES; pass++) {
    writes = await journey.pass(stage.agent, when);
    if (writes.length === 0) return;
  }
  ensure(false, `${when}, every further pass writes again: ${writes.join(", ")}.`, READ_BACK);
}

function ensureState(
  { workflow, tags }: Harness,
  stage: Stage,
  result: TaskResult,
  newComments: string[],
): void {
  const column = workflow.columns[stage.column];
  const wanted = [tags[0].name, workflow.tags[stage.tag]];
  ensure(
    sameName(result.column, column) &&
      result.tags.length === wanted.length &&
      wanted.every((name) => result.tags.some((tag) => sameName(tag, name))),
    `After ${stage.name}, the task is in '${result.column}' with ${show(result.tags)}, not in '${column}' with ${show(wanted)}.`,
    "Check that listTasks yields the task, that people's comments are trusted and no bot's, and that Task.comments is the whole thread or unset.",
  );
  const count = newComments.filter((body) => wording(body).startsWith(wording(stage.opening))).length;
  ensure(
    count === 1,
    `After ${stage.name}, ${count} new comments start with "${stage.opening}", not one.`,
    READ_BACK,
  );
}

async function cleanRun(harness: Harness): Promise<Reference[]> {
  const journey = await startJourney(harness, "queue");
  const references: Reference[] = [];
  for (const stage of STAGES) {
    if (stage.prompt) await journey.sayAsPerson(stage.prompt);
    const writes = await journey.pass(stage.agent, `During ${stage.name}`);
    await settle(journey, stage, `After ${stage.name}`);
    const result = await journey.result();
    const newComments = result.comments.slice(references.at(-1)?.result.comments.length);
    references.push({ stage, writes, result });

    // Some trackers can be set to approve every plan, and then move the card themselves.
    const handedOver = result.tags.some((tag) => sameName(tag, harness.workflow.tags.planned));
    ensureState(harness, handedOver ? { ...stage, ...HAND_OVER } : stage, result, newComments);
    if (handedOver) break;
  }

  const { stage, result } = references.at(-1) as Reference;
  const subtask = stage.prompt ? "DEV-1: Write the rows under a header row" : "DEV-1: Write the rows";
  const description = wording(result.description);
  ensure(
    description.startsWith(wording(DESCRIPTION)) && description.includes(wording(subtask)),
    `After the hand-over, the description should be the original and then "${subtask}", and is ${show(result.description)}.`,
    "Store a description whole, and have documents.get return the latest content.",
  );
  return references;
}

function ensureSame(clean: TaskResult, actual: TaskResult, when: string): void {
  ensure(
    actual.comments.length === clean.comments.length,
    `${when}, the task has ${actual.comments.length} comments, and a clean run leaves ${clean.comments.length}.`,
    READ_BACK,
  );
  for (const part of ["column", "tags", "description", "comments", "plan"] as const) {
    const [expected, found] = [clean, actual].map((result) => [result[part] ?? ""].flat());
    const differs = (text: string, index: number): boolean =>
      wording(text) !== wording(expected?.[index] ?? "");
    ensure(
      found?.length === expected?.length && !found?.some(differs),
      `${when}, the task's ${part} came to ${show(actual[part])}, and in a clean run to ${show(clean[part])}.`,
      READ_BACK,
    );
  }
}

/** One task is interrupted at the same write of every stage, so that a few tasks cover all writes. */
async function interruptedRun(
  harness: Harness,
  references: Reference[],
  interruption: Interruption,
): Promise<void> {
  const journey = await startJourney(harness, "id");
  for (const { stage, writes, result } of references) {
    const write = writes[interruption.index];
    const when = write
      ? `After a stop ${interruption.when} write ${interruption.index + 1} (${write}) of ${stage.name}`
      : `After ${stage.name}`;
    if (stage.prompt) await journey.sayAsPerson(stage.prompt);
    await journey.pass(stage.agent, `During ${stage.name}`, interruption);
    await settle(journey, stage, when);
    ensureSame(result, await journey.result(), when);
  }
}

export function workflowChecks(): Check[] {
  let references: Reference[] | undefined;
  return [
    {
      name: "the workflow",
      needsWorkingBoard: true,
      async run(harness) {
        references = await cleanRun(harness);
      },
    },
    {
      name: "interrupted writes",
      async run(harness) {
        if (!references) skip("there is no clean run of the workflow to compare with");
        const maxWrites = Math.max(...references.map(({ writes }) => writes.length));
        for (let index = 0; index < maxWrites; index++) {
          for (const when of ["before", "after"] as const)
            await interruptedRun(harness, references, { index, when });
        }
      },
    },
  ];
}
