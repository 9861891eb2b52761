import { BoardError, type CallOptions, type Tag } from "@joan-agents/core";
import { all, failedWith } from "@joan-agents/core/adapter";
import { sameName } from "@joan-agents/core/internal";
import type { Client } from "./client.js";
import { labelsReply } from "./replies.js";
import type { Repository } from "./repository.js";

/** Labels by name. They are added and removed one at a time: replacing the set would undo what people did. */
export interface Labels {
  /** The id of each is its exact name. */
  list(options?: CallOptions): Promise<Tag[]>;
  create(name: string, color: string, options?: CallOptions): Promise<void>;
  /** Resolves to all the labels that the issue then bears. */
  add(id: string, name: string, options?: CallOptions): Promise<{ name: string }[]>;
  remove(id: string, name: string, options?: CallOptions): Promise<void>;
}

/** GitHub ignores a change of labels that the account may not make, and still reports success. */
export function labelsIgnored(what: string): BoardError {
  return new BoardError(
    "forbidden",
    `GitHub ${what}. The token's account needs write access to the repository.`,
  );
}

export function createLabels(client: Client, repository: Repository): Labels {
  const path = `${repository.path}/labels`;

  /** Resolves to the labels that are left. */
  async function takeOff(id: string, name: string, options?: CallOptions): Promise<{ name: string }[]> {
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
    list: async (options) =>
      (await all(client.list(path, labelsReply, options))).map(({ name }) => ({ id: name, name })),

    async create(name, color, options) {
      try {
        await client.json("POST", path, labelsReply.element, {
          ...options,
          body: { name, color: color.slice(1) },
        });
      } catch (error) {
        if (!failedWith(error, "invalid") || !error.message.includes("already_exists")) throw error;
      }
    },

    async add(id, name, options) {
      const body = { labels: [name] };
      const borne = await client.json("POST", `${repository.issuePath(id)}/labels`, labelsReply, {
        ...options,
        body,
      });
      if (!borne.some((label) => sameName(label.name, name)))
        throw labelsIgnored(`did not put '${name}' on issue ${id}`);
      return borne;
    },

    async remove(id, name, options) {
      const left = await takeOff(id, name, options);
      if (left.some((label) => label.name.toLowerCase() === name.toLowerCase())) {
        throw labelsIgnored(`did not take '${name}' off issue ${id}`);
      }
    },
  };
}
