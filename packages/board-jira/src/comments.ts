import { type Board, type CallOptions, type Comment, InputError } from "@joan-agents/core";
import { all, paged } from "@joan-agents/core/adapter";
import type { Issues } from "./issues.js";
import { commentText } from "./mapping.js";
import type { Mentions } from "./mentions.js";
import type { People } from "./people.js";
import type { JiraProject } from "./project.js";
import { commentReply, commentsReply, type IssueComment } from "./replies.js";
import { newDocument } from "./rich-text.js";

/** Reads and writes the comments of a project's issues. */
export interface Comments extends Pick<Board, "listComments" | "addComment"> {
  /** Every comment that the account can see, restricted ones included, as Jira sends them. */
  readAll(id: string, options?: CallOptions): Promise<IssueComment[]>;
  /** Leaves out comments that are restricted to a role or group, so that the agents cannot repeat them to everyone. */
  toThread(comments: IssueComment[], options?: CallOptions): Promise<Comment[]>;
}

/** Without this property, a comment in a service project is a reply to the customer. */
const INTERNAL = [{ key: "sd.public.comment", value: { internal: true } }];

export function openComments(
  project: JiraProject,
  issues: Issues,
  people: People,
  mentions: Mentions,
): Comments {
  async function toComment(comment: IssueComment, options?: CallOptions): Promise<Comment> {
    const { id, body, created, updated = created, updateAuthor } = comment;
    const { self } = await project.facts(options);
    return {
      id,
      body: commentText(body, self.accountId),
      author: await people.authorOf(comment, options),
      createdAt: created,
      ...(updated !== created && { editedAt: updated, editedBy: updateAuthor?.accountId }),
    };
  }

  const toThread: Comments["toThread"] = async (comments, options) => {
    const unrestricted = comments
      .filter(({ visibility }) => !visibility)
      .sort((a, b) => Date.parse(a.created) - Date.parse(b.created) || Number(a.id) - Number(b.id));
    const thread: Comment[] = [];
    for (const comment of unrestricted) thread.push(await toComment(comment, options));
    return thread;
  };

  const readAll: Comments["readAll"] = (id, options) =>
    all(
      paged("Jira", async (startAt: number = 0) => {
        const query = { orderBy: "created", startAt, maxResults: 100 };
        const page = (await issues.send("GET", id, "/comment", { ...options, query })).parse(commentsReply);
        const next = startAt + page.comments.length;
        return { items: page.comments, next: next > startAt && next < page.total ? next : undefined };
      }),
    );

  return {
    readAll,
    toThread,
    async listComments(id, options) {
      await project.facts(options);
      return toThread(await readAll(id, options), options);
    },
    async addComment(id, draft, options) {
      const { isService } = await project.facts(options);
      const body = {
        body: mentions.withMentionNodes(newDocument("comment", draft.body)),
        ...(isService && { properties: INTERNAL }),
      };
      const comment = (await issues.send("POST", id, "/comment", { ...options, body })).parse(commentReply);
      if (isService && comment.jsdPublic) {
        throw new InputError(
          `Jira showed comment ${comment.id} of issue ${id} to the customer, though it was posted as internal. Delete it, and give the account a role in the service project's team.`,
        );
      }
      return toComment(comment, options);
    },
  };
}
