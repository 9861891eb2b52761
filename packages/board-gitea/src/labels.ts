import { BoardError, type CallOptions, type Tag } from "@joan-agents/core";
import { all } from "@joan-agents/core/adapter";
import { sameName } from "@joan-agents/core/internal";
import type { Client } from "./client.js";
import { labelReply, labelsReply } from "./replies.js";
import type { Repository } from "./repository.js";

/** Labels are added and removed one at a time: replacing the set would undo what people did. Names are not unique. */
export interface Labels {
  list(options?: CallOptions): Promise<Tag[]>;
  create(label: { name: string; color: string }, options?: CallOptions): Promise<void>;
  /** Resolves to all the labels that the issue then bears. */
  add(id: string, label: Tag, options?: CallOptions): Promise<Tag[]>;
  remove(id: string, labels: Tag[], options?: CallOptions): Promise<void>;
  /** The `labels` filter for a list of issues, unless it would leave out some that bear a label of this name. */
  filterFor(tag: Tag, options?: CallOptions): Promise<string | undefined>;
}

export function createLabels(client: Client, repository: Repository): Labels {
  const path = `${repository.path}/labels`;
  const list: Labels["list"] = (options) => all(client.list(path, labelsReply, options));

  return {
    list,
    async create(body, options) {
      await client.json("POST", path, labelReply, { ...options, body });
    },
    async add(id, label, options) {
      const request = { ...options, body: { labels: [Number(label.id)] } };
      const borne = await client.json("POST", `${repository.issuePath(id)}/labels`, labelsReply, request);
      // Gitea reports success for a label that no longer exists.
      if (borne.some(({ name }) => sameName(name, label.name))) return borne;
      throw new BoardError(
        "invalid",
        `Gitea did not put '${label.name}' on issue ${id}. If the label was deleted, run \`joan-agents init\` again.`,
      );
    },
    async remove(id, labels, options) {
      for (const label of labels) {
        await client.send("DELETE", `${repository.issuePath(id)}/labels/${label.id}`, options);
      }
    },
    async filterFor(tag, options) {
      // Gitea splits the filter at commas, and asks for every label that has one of the names.
      const [label, twin] = (await list(options)).filter(({ name }) => sameName(name, tag.name));
      return twin || label?.name.includes(",") ? undefined : label?.name;
    },
  };
}
