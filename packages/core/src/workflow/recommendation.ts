import type { Recommendation } from "../contracts/verdict.js";
import { digest } from "../thread/fingerprint.js";
import { agrees, asksForSplit, declines } from "../thread/stance.js";
import { after, byPeople, type Entry, type Thread } from "../thread/thread.js";
import { replyWith, unansweredObjection } from "./approval.js";
import type { Workflow } from "./options.js";
import type { Snapshot } from "./snapshot.js";
import { SPLIT_REPLIES, splitReply } from "./split.js";
import type { Note } from "./step.js";

type Kind = Recommendation["kind"];

const NEVER_CLOSES =
  'The agents never close a task, so this one waits for you to close it. To have it built all the same, comment "no, build it anyway".';

/** The comment that settled a recommendation: a plain no, the end of its split, or a judge's that went on without it. */
function settledBy(thread: Thread, recommendation: Entry, kind: Kind): Entry | undefined {
  // Rules cannot read an answer to a recommendation, so their Ready settles nothing.
  return after(thread, recommendation).find((entry) =>
    entry.kind === "person"
      ? declines(entry, kind)
      : entry.kind === "plan" ||
        entry.footer?.split === "done" ||
        (entry.kind === "ready" && entry.footer?.by !== "rules"),
  );
}

/** What must not be recommended for this task again. A person can still ask for a split that was declined. */
export function settledKinds(thread: Thread): Kind[] {
  const latest = new Map(thread.flatMap((entry) => (entry.footer?.rec ? [[entry.footer.rec, entry]] : [])));
  return [...latest].flatMap(([kind, recommendation]) => {
    const end = settledBy(thread, recommendation, kind);
    const isAskedFor =
      kind === "split" && !end?.footer?.split && byPeople(after(thread, end)).some(asksForSplit);
    return end && !isAskedFor ? kind : [];
  });
}

/** The one reply to a yes that does nothing by itself, or to an approval that does not count. */
export function replyToRecommendation(
  snapshot: Snapshot,
  record: Entry,
  workflow: Workflow,
): Note | undefined {
  const kind = record.footer?.rec;
  if (!kind) return undefined;
  const objection = kind === "split" && unansweredObjection(snapshot, record, workflow);
  if (objection) return splitReply(objection);
  const key = digest("agreed", record.comment.id);
  if (replyWith(snapshot, key) || !byPeople(after(snapshot.thread, record)).some(agrees)) return undefined;
  return { type: "note", agent: "ba", key, text: kind === "split" ? SPLIT_REPLIES.unclear : NEVER_CLOSES };
}
