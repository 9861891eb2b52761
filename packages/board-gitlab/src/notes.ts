import type { Board, CallOptions, Comment } from "@joan-agents/core";
import { lookUpCache } from "@joan-agents/core/adapter";
import * as z from "zod";
import type { Client } from "./client.js";
import type { People } from "./people.js";
import type { Project } from "./project.js";
import { escapeQuickActions } from "./quick-actions.js";
import { type Note, noteReply, time } from "./replies.js";

type LastEdit = Pick<Comment, "editedAt" | "editedBy">;

const LAST_EDIT = "query ($id: NoteID!) { note(id: $id) { lastEditedAt lastEditedBy { username } } }";
const lastEditReply = z.object({
  note: z
    .object({
      lastEditedAt: time.nullish(),
      lastEditedBy: z.object({ username: z.string().optional() }).nullish(),
    })
    .nullish(),
});

/** Internal notes never leave the adapter, so no prompt or comment can repeat them to a guest. */
export const isPublicComment = ({
  system,
  internal,
  confidential,
}: Pick<Note, "system" | "internal" | "confidential">): boolean => !system && !internal && !confidential;

/** An issue's thread, replies included. */
export function issueNotes(
  client: Client,
  project: Project,
  people: People,
): Pick<Board, "listComments" | "addComment"> {
  const edits = lookUpCache<LastEdit>();

  /** A reaction or a resolved thread also changes a note's `updated_at`. Mistaking that for an edit would cost a new plan. */
  async function lastEdit(note: Note, options?: CallOptions): Promise<LastEdit> {
    if (note.updated_at === note.created_at) return {};
    return edits(`${note.id} ${note.updated_at}`, async () => {
      const variables = { id: `gid://gitlab/Note/${note.id}` };
      const told = (await client.graphql({ query: LAST_EDIT, variables }, lastEditReply, options))?.note;
      // GraphQL gives whole seconds, so within the same second REST's more precise time is used.
      const isEarlier = Date.parse(note.updated_at) - Date.parse(told?.lastEditedAt ?? "") >= 1000;
      const editedAt = (isEarlier && told?.lastEditedAt) || note.updated_at;
      return told && !told.lastEditedBy ? {} : { editedAt, editedBy: told?.lastEditedBy?.username };
    });
  }

  async function toComment(note: Note, options?: CallOptions): Promise<Comment> {
    const author = await people.author(note.author, options);
    return { id: String(note.id), body: note.body, author, createdAt: note.created_at };
  }

  return {
    async listComments(id, options) {
      const query = { order_by: "created_at", sort: "asc", activity_filter: "only_comments" };
      const thread: Comment[] = [];
      for await (const note of client.list(`${project.issuePath(id)}/notes`, noteReply, {
        ...options,
        query,
      })) {
        if (!isPublicComment(note)) continue;
        thread.push({ ...(await toComment(note, options)), ...(await lastEdit(note, options)) });
      }
      return thread;
    },
    async addComment(id, draft, options) {
      // The account is looked up first, so that no request can fail after the note was posted.
      await people.self(options);
      const body = { body: escapeQuickActions(draft.body) };
      const path = `${project.issuePath(id)}/notes`;
      return toComment(await client.json("POST", path, noteReply, { ...options, body }), options);
    },
  };
}
