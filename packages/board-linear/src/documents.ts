import { BoardError, type CallOptions, type Documents } from "@joan-agents/core";
import { type Client, nodesOf } from "./client.js";
import { createOnce } from "./create-once.js";
import { ID_TAKEN } from "./failures.js";
import { createDocument, readDocuments, updateDocument } from "./operations.js";
import type { DocumentNode } from "./replies.js";

/** Linear documents that belong to an issue, found by their title. */
export function issueDocuments(client: Client): Documents {
  async function find(id: string, title: string, options?: CallOptions): Promise<DocumentNode | undefined> {
    const documents = nodesOf(
      async (after) => (await client.send(readDocuments, { id, title, after }, options)).issue.documents,
    );
    for await (const document of documents) {
      if (document.title === title && !document.trashed) return document;
    }
    return undefined;
  }

  return {
    async put(issueId, { name: title, content }, options) {
      // Linear would report success and keep the old text.
      if (content === "") throw new BoardError("invalid", "A Linear document cannot be emptied.");

      async function replace(): Promise<DocumentNode | undefined> {
        const found = await find(issueId, title, options);
        if (found) await client.send(updateDocument, { id: found.id, input: { content } }, options);
        return found;
      }
      async function create(id: string): Promise<DocumentNode | undefined> {
        const input = { id, issueId, title, content };
        const reply = await client.attempt(createDocument, { input }, { ...options, expected: ID_TAKEN });
        return reply?.documentCreate.document;
      }
      const { url } =
        (await replace()) ?? (await createOnce(["document", issueId, title], { create, find: replace }));
      return { url };
    },

    async get(issueId, name, options) {
      const found = await find(issueId, name, options);
      return found && { url: found.url, content: found.content ?? "", updatedAt: found.updatedAt };
    },
  };
}
