import type { Connection } from "../board/connection.js";
import type { AgentRole, Brief, BriefComment, PlanBrief } from "../contracts/agent.js";
import { listedCriteria } from "../markdown/sections.js";
import { numberCriteria } from "../plan/criteria.js";
import { withoutBlock } from "../plan/description-block.js";
import { parsePlan } from "../plan/parse.js";
import { byPeople, type Entry, newest, type Thread, unseenBy } from "../thread/thread.js";
import { readQuestionsComment, readReadyComment } from "../workflow/comments.js";
import { postedPlan } from "../workflow/posted-plan.js";
import { requirementsChanged, type Snapshot } from "../workflow/snapshot.js";

function toBriefComments(thread: Thread): BriefComment[] {
  return thread.flatMap(({ kind, comment: { author }, text, blocks }) => {
    if (kind === "bot" || kind === "noise" || kind === "part" || kind === "newer") return [];
    const questions = kind === "questions" && { questions: readQuestionsComment(blocks) };
    return { kind, author: author.name, trusted: author.trusted, text, ...questions };
  });
}

function briefOf({ task: { id, key, title, description }, thread }: Snapshot): Brief {
  return {
    task: { id, key, title, description: withoutBlock(description) },
    thread: toBriefComments(thread),
  };
}

/** The Ready comment's criteria, unless there is none or the description has since listed its own. */
function agreedScope(snapshot: Snapshot, description: string): { criteria: string[]; assumptions: string[] } {
  const ready = newest(snapshot.thread, "ready");
  const agreed = readReadyComment(ready?.blocks ?? []);
  if (ready?.footer?.req === snapshot.requirements()) return agreed;
  const listed = listedCriteria(description);
  return listed.length > 0 ? { ...agreed, criteria: listed } : agreed;
}

function revisionOf(snapshot: Snapshot, earlier: Entry): PlanBrief["revision"] {
  const posted = postedPlan(snapshot, earlier);
  const plan = posted && parsePlan(posted.blocks).plan;
  return {
    markdown: posted?.markdown ?? "",
    ...(plan && { plan }),
    feedback: toBriefComments(byPeople(unseenBy(snapshot.thread, earlier))),
    requirementsChanged: requirementsChanged(snapshot, earlier),
  };
}

function planBriefOf(snapshot: Snapshot, brief: Brief): PlanBrief {
  const { criteria, assumptions } = agreedScope(snapshot, brief.task.description);
  const { record } = snapshot;
  return {
    ...brief,
    // Criteria past the cap stay in the description, which the planner reads.
    criteria: numberCriteria(criteria),
    assumptions,
    ...(record?.kind === "plan" && { revision: revisionOf(snapshot, record) }),
  };
}

/** Builds what an agent judges, whoever asks: the runner, an MCP client, `check` or `eval`. The last two have no board. */
export function buildBrief(role: "ba", snapshot: Snapshot, connection?: Connection): Promise<Brief>;
export function buildBrief(
  role: "architect",
  snapshot: Snapshot,
  connection?: Connection,
): Promise<PlanBrief>;
export async function buildBrief(
  role: AgentRole,
  snapshot: Snapshot,
  _connection?: Connection,
): Promise<Brief> {
  const brief = briefOf(snapshot);
  return role === "ba" ? brief : planBriefOf(snapshot, brief);
}
