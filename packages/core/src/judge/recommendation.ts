// What code checks of a recommendation: that its evidence exists, and that people have not settled it.
import type { Connection } from "../board/connection.js";
import type { Brief, Repository } from "../contracts/agent.js";
import type { Pushback, Recommendation } from "../contracts/verdict.js";
import { findCitationFaults } from "../plan/citations.js";
import { readLinked } from "../related/links.js";
import { prefixOf } from "../related/open-tasks.js";
import { readReferences } from "../related/references.js";
import { commentRoom } from "../workflow/change.js";
import { findPartFaults } from "../workflow/parts.js";
import { defaultQuestion, recommendationComment } from "../workflow/recommendation-comment.js";
import type { Checked } from "./checked.js";

/** The board that a task is on. */
export interface Origin {
  connection: Connection;
  restricted?: boolean;
  /** For an analyst that names no repository of its own. */
  repository?: Repository;
}

/** What a recommendation is checked against. Without a repository, files and commits pass unchecked. */
export interface Grounds {
  brief: Brief;
  repository?: Repository;
  origin?: Origin;
}

/** The cited tasks by their keys. A restricted task is reported like one that does not exist. */
async function checkTasks(
  { kind, reason, tasks }: Recommendation,
  { brief: { task: own }, origin }: Grounds,
): Promise<{ keys: string[]; faults: string[] }> {
  const inProse = readReferences(reason).mentions.filter((key) => prefixOf(key) === prefixOf(own.key));
  const keys = new Set<string>();
  const faults: string[] = [];
  for (const cited of new Set([...tasks, ...inProse.slice(0, 10)])) {
    if (cited === own.key) continue;
    const task = origin && (await readLinked(origin.connection, cited));
    if (!task || task.restricted) {
      faults.push(
        `There is no task ${cited}. Cite a task by a key that you were shown, and a pull request by its commit.`,
      );
    } else if (task.id !== own.id) keys.add(task.key);
  }
  if (kind === "duplicate" && keys.size + faults.length === 0) {
    faults.push("A duplicate must name another task in `tasks`.");
  }
  return { keys: [...keys], faults };
}

function splitFaults({ parts }: Recommendation, { origin }: Grounds): string[] {
  if (!origin?.restricted) return findPartFaults(parts);
  return ["This task is restricted and its parts would not be, so it cannot be split. Judge it as one task."];
}

/** The pushback as it is to be posted: with a question, the cited tasks' keys, and parts only for a split. */
export async function checkRecommendation<T extends Pushback>(
  pushback: T,
  grounds: Grounds,
): Promise<Checked<T>> {
  const { recommendation: given } = pushback;
  if (!given) return { value: pushback };
  const { brief, repository, origin } = grounds;
  const { kind, reason } = given;
  if (brief.settled?.includes(kind)) {
    return { faults: [`People have settled the recommendation "${kind}" for this task. Go on without it.`] };
  }

  const { keys, faults } = await checkTasks(given, grounds);
  if (repository) faults.push(...(await findCitationFaults(reason, repository)));
  if (kind === "split") faults.push(...splitFaults(given, grounds));
  const recommendation = { kind, reason, tasks: keys, parts: kind === "split" ? given.parts : [] };
  const questions = pushback.questions.length > 0 ? pushback.questions : [defaultQuestion(given)];

  // Parts are read back from their comment, so it must not be shortened.
  const room = origin && kind === "split" ? commentRoom(origin.connection.board) : Number.POSITIVE_INFINITY;
  const { length } = recommendationComment(recommendation, questions);
  if (length > room) {
    faults.push(
      `The split takes ${length} characters, and a comment on this board holds ${room}. Shorten the parts.`,
    );
  }
  return faults.length > 0 ? { faults } : { value: { ...pushback, questions, recommendation } };
}
