import { BoardError, type Tag } from "@joan-agents/core";
import { all, type LabelRequests } from "@joan-agents/core/adapter";
import { sameName } from "@joan-agents/core/internal";
import type { Client } from "./client.js";
import { labelReply, labelsReply } from "./replies.js";
import type { Repository } from "./repository.js";

/** On Gitea, several labels can have the same name. */
export function labelRequests(client: Client, repository: Repository): LabelRequests {
  const path = `${repository.path}/labels`;
  return {
    list: (options) => all(client.list(path, labelsReply, options)),
    async create(body, options) {
      await client.json("POST", path, labelReply, { ...options, body });
    },
    async add(id, label, options) {
      const request = { ...options, body: { labels: [Number(label.id)] } };
      const current = await client.json("POST", `${repository.issuePath(id)}/labels`, labelsReply, request);
      // Gitea reports success for a label that no longer exists.
      if (current.some(({ name }) => sameName(name, label.name))) return current;
      throw new BoardError(
        "invalid",
        `Gitea did not put '${label.name}' on issue ${id}. If the label was deleted, run \`joan-agents init\` again.`,
      );
    },
    async remove(id, { name }, options) {
      // It goes by name, since a person may have added a second label of that name, or the organisation's.
      for (const label of (await repository.existing(id, options)).labels) {
        if (!sameName(label.name, name)) continue;
        await client.send("DELETE", `${repository.issuePath(id)}/labels/${label.id}`, options);
      }
    },
  };
}

/** The `labels` filter for a list of issues, unless it would leave out some that have a label of this name. */
export function labelFilter(tag: Tag, labels: Tag[]): string | undefined {
  // Gitea splits the filter at commas, and requires every label that has one of the names.
  const [label, duplicate] = labels.filter(({ name }) => sameName(name, tag.name));
  return duplicate || label?.name.includes(",") ? undefined : label?.name;
}
