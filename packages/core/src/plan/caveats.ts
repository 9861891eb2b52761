import { posix } from "node:path";
import type { Brief, Repository } from "../contracts/agent.js";
import { codeSpan } from "../markdown/safe.js";
import { type Citations, citationError, findCitations } from "./citations.js";
import type { Plan } from "./schema.js";

const UNKNOWN = "Cited, but not found in the repository:";
const UNCOMMITTED = "Planned from uncommitted changes, which a fresh checkout will lack, in:";
const MAX_NAMED = 10;

/** The notes without the caveats that code added to the earlier plan, which a revision may have copied. */
function ownNotes({ notes }: Plan): string {
  const isOurs = (line: string): boolean => line.includes(UNKNOWN) || line.includes(UNCOMMITTED);
  return notes
    .split("\n")
    .filter((line) => !isOurs(line))
    .join("\n")
    .trim();
}

/** A path that the task itself names is never reported, since it may be a file of the reporter's own project. */
async function citationsOf(plan: Plan, { task, thread }: Brief, repository: Repository): Promise<Citations> {
  const prose = [plan.overview, plan.analysis, ...plan.subtasks.map(({ text }) => text), ownNotes(plan)];
  const planned = plan.subtasks.flatMap(({ files }) => files.map(({ path }) => posix.normalize(path)));
  const { files, unknown } = await findCitations(prose.join("\n\n"), repository, planned);
  const given = [
    task.title,
    task.description,
    ...thread.flatMap(({ kind, text }) => (kind === "person" ? text : [])),
  ];
  return {
    files: [...new Set([...planned, ...files])],
    unknown: unknown.filter((cited) => !given.some((text) => text.includes(cited))),
  };
}

/** The paths and commits in a plan's prose that the repository lacks. Such a plan is still posted, with a note. */
export async function findProseErrors(plan: Plan, brief: Brief, repository: Repository): Promise<string[]> {
  return (await citationsOf(plan, brief, repository)).unknown.map(citationError);
}

function caveat(label: string, names: string[]): string[] {
  const more = names.length > MAX_NAMED ? `, and ${names.length - MAX_NAMED} more` : "";
  return names.length > 0 ? [`${label} ${names.slice(0, MAX_NAMED).map(codeSpan).join(", ")}${more}.`] : [];
}

/** The plan's notes, after any caveats that code found for the reviewer. */
export async function notesWithCaveats(plan: Plan, brief: Brief, repository: Repository): Promise<string> {
  const { files, unknown } = await citationsOf(plan, brief, repository);
  const uncommitted = (await repository.uncommitted?.(files)) ?? [];
  return [...caveat(UNKNOWN, unknown), ...caveat(UNCOMMITTED, uncommitted), ownNotes(plan)].join("\n\n");
}
