import type { Board } from "@joan-agents/core";
import { setBlockWithHistory } from "@joan-agents/core/adapter";
import * as z from "zod";
import type { Client } from "./client.js";
import type { Project } from "./project.js";
import { escapeQuickActions } from "./quick-actions.js";

// Each edit of the description leaves a system note, which holds the whole text after that edit.
const VERSIONS = `query ($id: IssueID!) {
  issue(id: $id) {
    notes(filter: ONLY_ACTIVITY, last: 20) { nodes { systemNoteMetadata { descriptionVersion { description } } } }
  }
}`;
const version = z.object({ description: z.string().nullish() }).nullish();
const note = z.object({ systemNoteMetadata: z.object({ descriptionVersion: version }).nullish() });
const versionsReply = z.object({ issue: z.object({ notes: z.object({ nodes: z.array(note) }) }).nullish() });

/** GitLab has no conditional edit of a description, so its history shows whether a write replaced someone's edit. */
export function descriptionWriter(client: Client, project: Project): NonNullable<Board["setBlock"]> {
  return setBlockWithHistory({
    read: async (id, options) => (await project.issue(id, options)).description ?? "",
    save: async (id, text, options) =>
      (await project.update(id, { description: escapeQuickActions(text) }, options)).description ?? "",
    async history(id, options) {
      const variables = { id: `gid://gitlab/Issue/${(await project.issue(id, options)).id}` };
      const reply = await client.graphql({ query: VERSIONS, variables }, versionsReply, options);
      return (reply?.issue?.notes.nodes ?? [])
        .flatMap(({ systemNoteMetadata }) => systemNoteMetadata?.descriptionVersion ?? [])
        .map(({ description }) => description ?? undefined)
        .reverse();
    },
  });
}
