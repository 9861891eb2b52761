import { BoardError, type CallOptions, type Tag } from "@joan-agents/core";
import { all, failedWith, type LabelRequests } from "@joan-agents/core/adapter";
import { sameName } from "@joan-agents/core/internal";
import type { Client } from "./client.js";
import { labelsReply } from "./replies.js";
import type { Repository } from "./repository.js";

/** GitHub ignores a change of labels that the account may not make, and still reports success. */
export function labelsIgnored(what: string): BoardError {
  return new BoardError(
    "forbidden",
    `GitHub ${what}. The token's account needs write access to the repository.`,
  );
}

/** GitHub addresses a label by its exact name, so that is its id. */
const toTag = ({ name }: { name: string }): Tag => ({ id: name, name });

export function labelRequests(client: Client, repository: Repository): LabelRequests {
  const path = `${repository.path}/labels`;

  /** Resolves to the labels that are left. */
  async function deleteLabel(id: string, name: string, options?: CallOptions): Promise<{ name: string }[]> {
    // As a path segment, these would name the route that removes every label, or the issue.
    if (name === "." || name === "..")
      throw new BoardError("invalid", `GitHub cannot address the label '${name}'.`);
    const labelPath = `${repository.issuePath(id)}/labels/${encodeURIComponent(name)}`;
    try {
      return await client.json("DELETE", labelPath, labelsReply, options);
    } catch (error) {
      // A label that is off already gives the same 404 as an issue that is gone.
      const issue = failedWith(error, "not-found") && (await repository.issue(id, options));
      if (!issue) throw error;
      return issue.labels;
    }
  }

  return {
    list: async (options) => (await all(client.list(path, labelsReply, options))).map(toTag),

    async create({ name, color }, options) {
      try {
        await client.json("POST", path, labelsReply.element, {
          ...options,
          body: { name, color: color.slice(1) },
        });
      } catch (error) {
        if (!failedWith(error, "invalid") || !error.message.includes("already_exists")) throw error;
      }
    },

    async add(id, { id: name }, options) {
      const body = { labels: [name] };
      const current = await client.json("POST", `${repository.issuePath(id)}/labels`, labelsReply, {
        ...options,
        body,
      });
      if (!current.some((label) => sameName(label.name, name)))
        throw labelsIgnored(`did not put '${name}' on issue ${id}`);
      return current.map(toTag);
    },

    async remove(id, { id: name }, options) {
      const left = await deleteLabel(id, name, options);
      if (left.some((label) => label.name.toLowerCase() === name.toLowerCase())) {
        throw labelsIgnored(`did not take '${name}' off issue ${id}`);
      }
    },
  };
}
