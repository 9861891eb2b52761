/** What another task is to this one. `similar` means only that their words are alike. */
export type Relation = "parent" | "blocker" | "child" | "mentioned" | "similar";

/** Another task of the same board, as context. All of its text is untrusted. */
export interface RelatedTask {
  relation: Relation;
  id: string;
  key: string;
  url?: string;
  title: string;
  closed: boolean;
  /** Whether it was filed before this task, which tells which of two duplicates to keep. */
  older?: boolean;
  column: string;
  tags: string[];
  /** Without the hand-over block. It is shortened to its share of the context, and then ends in `[…]`. */
  description: string;
  /** The acceptance criteria that were agreed for it. Empty until it has been judged Ready. A last `[…]` stands for more. */
  criteria: string[];
  /** The team's newest comments on a parent, a blocker or a mentioned task, oldest first. A long one ends in `[…]`. */
  comments?: { author: string; text: string }[];
  /** How many of the team's earlier comments did not fit. */
  commentsLeftOut?: number;
}

/** An open task that must be finished first. A restricted one has no `title`. */
export interface Blocker {
  id: string;
  key: string;
  title?: string;
}

/** A task that a search found. */
export interface FoundTask extends Pick<RelatedTask, "key" | "title" | "closed" | "column" | "tags"> {
  /** The start of its description. */
  excerpt: string;
}
