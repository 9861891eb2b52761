import type { Board, CallOptions } from "../contracts/board.js";
import { editConflict } from "./failures.js";

/** The requests of a tracker that has no conditional edit, but keeps the earlier versions of a description. */
export interface DescriptionRequests {
  read(id: string, options?: CallOptions): Promise<string>;
  /** Resolves with the text as the tracker stored it. */
  save(id: string, description: string, options?: CallOptions): Promise<string>;
  /** The latest versions, newest first. One that the tracker does not show is `undefined`. */
  history(id: string, options?: CallOptions): Promise<(string | undefined)[]>;
}

const normalised = (text: string): string => text.replaceAll("\r", "").trim();

/** A `setBlock` that looks at the history after it writes. If it overwrote someone's edit, it restores that edit. */
export function setBlockWithHistory({
  read,
  save,
  history,
}: DescriptionRequests): NonNullable<Board["setBlock"]> {
  return async (id, rewrite, options) => {
    // A history can omit changes, as GitLab's omits ticks. So only a version that is newer than this one is a lost edit.
    const [known = ""] = await history(id, options);
    const original = await read(id, options);
    const description = rewrite(original);
    if (description === original) return;
    const saved = await save(id, description, options);
    const [newest, replaced] = await history(id, options);
    // If the newest version is not ours, the history lags or someone has saved since. Restoring could then do harm.
    if (newest === undefined || normalised(newest) !== normalised(saved)) return;
    if (replaced === undefined || [original, known].map(normalised).includes(normalised(replaced))) return;
    await save(id, replaced, options);
    throw editConflict();
  };
}
