import type { Board, CallOptions } from "@joan-agents/core";
import { type LabelColumns, searchByWord } from "@joan-agents/core/adapter";
import * as z from "zod";
import { type Client, ifMissing } from "./client.js";
import { ISSUE_TYPES, toTask } from "./mapping.js";
import { isPublicComment } from "./notes.js";
import type { Project } from "./project.js";
import { type Issue, issueReply, noteReply } from "./replies.js";

/** Each word costs up to three requests. */
const MAX_WORDS = 3;

const foundNotes = z.array(
  noteReply
    .pick({ system: true, internal: true, confidential: true })
    .extend({ noteable_type: z.string().nullish(), noteable_iid: z.number().nullish() }),
);

/** The search for issues reads only titles and descriptions, so comments need a search of their own. */
export function issueSearch(
  client: Client,
  project: Project,
  columns: LabelColumns,
): NonNullable<Board["searchTasks"]> {
  /** The numbers of the issues that have a comment with this word. */
  async function commentedWith(search: string, options?: CallOptions): Promise<number[]> {
    const request = { ...options, query: { scope: "notes", search, per_page: 100 } };
    const notes = await client.json("GET", `${project.path}/search`, foundNotes, request).catch(ifMissing);
    const onIssues = notes?.filter((note) => note.noteable_type === "Issue" && isPublicComment(note));
    return [...new Set(onIssues?.flatMap(({ noteable_iid }) => noteable_iid ?? []))];
  }

  return (wanted, options) => {
    const query = { state: wanted.onlyClosed ? "closed" : "all", per_page: Math.min(wanted.limit, 100) };
    const list = (filter: [name: string, value: string][]): Promise<Issue[]> => {
      const path = `${project.path}/issues?${new URLSearchParams(filter)}`;
      return client.json("GET", path, issueReply.array(), { ...options, query });
    };

    return searchByWord(wanted, MAX_WORDS, async (word) => {
      const issues = await list([["search", word]]);
      const commented = wanted.skipComments ? [] : await commentedWith(word, options);
      const others = commented.filter((number) => !issues.some(({ iid }) => iid === number));
      if (others.length > 0) issues.push(...(await list(others.map((iid) => ["iids[]", String(iid)]))));
      return issues.flatMap((issue) =>
        ISSUE_TYPES.includes(issue.issue_type) ? toTask(issue, columns) : [],
      );
    });
  };
}
