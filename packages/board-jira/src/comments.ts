import { type Board, InputError } from "@joan-agents/core";
import { all, paged } from "@joan-agents/core/adapter";
import type { Issues } from "./issues.js";
import { toComment, toThread } from "./mapping.js";
import type { JiraProject } from "./project.js";
import { commentReply, commentsReply } from "./replies.js";
import { newDocument } from "./rich-text.js";

/** Without it, a comment in a service project is a reply to the customer. */
const INTERNAL = [{ key: "sd.public.comment", value: { internal: true } }];

export function commentMethods(
  project: JiraProject,
  issues: Issues,
): Pick<Board, "listComments" | "addComment"> {
  return {
    async listComments(id, options) {
      const facts = await project.facts(options);
      const comments = paged("Jira", async (startAt: number = 0) => {
        const query = { orderBy: "created", startAt, maxResults: 100 };
        const page = (await issues.send("GET", id, "/comment", { ...options, query })).parse(commentsReply);
        const next = startAt + page.comments.length;
        return { items: page.comments, next: next > startAt && next < page.total ? next : undefined };
      });
      return toThread(await all(comments), facts);
    },
    async addComment(id, draft, options) {
      const facts = await project.facts(options);
      const body = {
        body: newDocument("comment", draft.body),
        ...(facts.isService && { properties: INTERNAL }),
      };
      const comment = (await issues.send("POST", id, "/comment", { ...options, body })).parse(commentReply);
      if (facts.isService && comment.jsdPublic) {
        throw new InputError(
          `Jira showed comment ${comment.id} of issue ${id} to the customer, though it was posted as internal. Delete it, and give the account a role in the service project's team.`,
        );
      }
      return toComment(comment, facts);
    },
  };
}
