// Checks that the evidence for a recommendation exists, and that a split can be carried out.
import type { BoardView, Brief, JobContext } from "../contracts/agent.js";
import type { Pushback, Recommendation } from "../contracts/verdict.js";
import { findCitationErrors } from "../plan/citations.js";
import { numberQuestions } from "../questions/numbers.js";
import { prefixOf, readReferences } from "../related/references.js";
import { findPartErrors } from "../workflow/parts.js";
import { defaultQuestion, recommendationComment } from "../workflow/recommendation-comment.js";

/** What citations are checked against. Without a repository, files and commits pass unchecked. */
export type Sources = Pick<JobContext, "board" | "repository">;

/** Each cited task costs a request to the board. */
const MAX_KEYS_IN_PROSE = 10;

/** Finds the tasks that a recommendation cites. A restricted task is reported like one that does not exist. */
async function checkTasks(
  { kind, reason, tasks }: Recommendation,
  own: Brief["task"],
  board: BoardView | undefined,
): Promise<{ keys: string[]; errors: string[] }> {
  const inProse = readReferences(reason, own).mentions.filter((key) => prefixOf(key) === prefixOf(own.key));
  const keys = new Set<string>();
  const errors: string[] = [];
  for (const cited of new Set([...tasks, ...inProse.slice(0, MAX_KEYS_IN_PROSE)])) {
    if (cited === own.key) continue;
    const task = await board?.identify(cited);
    if (!task) {
      errors.push(
        `There is no task ${cited}. Cite a task by a key that you were shown, and a pull request by its commit.`,
      );
    } else if (task.id !== own.id) keys.add(task.key);
  }
  if (kind === "duplicate" && keys.size + errors.length === 0) {
    errors.push("A duplicate must name another task in `tasks`.");
  }
  return { keys: [...keys], errors };
}

function findSplitErrors(
  split: Recommendation,
  questions: Pushback["questions"],
  board?: BoardView,
): string[] {
  if (board?.isTaskRestricted) {
    return [
      "This task is restricted and its parts would not be, so it cannot be split. Judge it as one task.",
    ];
  }
  const errors = findPartErrors(split.parts);
  // The parts are later read back from their comment, so it must not be shortened.
  const { length } = recommendationComment(split, numberQuestions([], questions));
  if (board && length > board.maxCommentLength) {
    errors.push(
      `The split takes ${length} characters, and a comment on this board holds ${board.maxCommentLength}. Shorten the parts.`,
    );
  }
  return errors;
}

/** The `value` is ready to post: it has a question, the real keys of the cited tasks, and parts only for a split. */
export async function checkRecommendation<T extends Pushback>(
  pushback: T,
  brief: Brief,
  { repository, board }: Sources,
): Promise<{ value: T; errors: string[] }> {
  const { recommendation: given } = pushback;
  if (!given) return { value: pushback, errors: [] };
  const { kind, reason } = given;
  const { keys, errors } = await checkTasks(given, brief.task, board);
  const recommendation = { kind, reason, tasks: keys, parts: kind === "split" ? given.parts : [] };
  const questions = pushback.questions.length > 0 ? pushback.questions : [defaultQuestion(given)];
  if (repository) errors.push(...(await findCitationErrors(reason, repository)));
  if (kind === "split") errors.push(...findSplitErrors(recommendation, questions, board));
  const circular =
    kind === "duplicate" && errors.length === 0 && (await board?.claimDuplicate?.(brief.task, keys));
  if (circular) {
    errors.push(
      `${circular} was already found to duplicate this task, so this is the one to keep. Judge it on its own merits.`,
    );
  }
  return { value: { ...pushback, questions, recommendation }, errors };
}
