import { type Board, BoardError, type CallOptions } from "@joan-agents/core";
import { editConflict } from "@joan-agents/core/adapter";
import * as z from "zod";
import type { Client } from "./client.js";
import { criteriaSection, withoutSection, withSection } from "./criteria-field.js";
import type { Issues } from "./issues.js";
import { markdownOf } from "./mapping.js";
import { issueReply } from "./replies.js";
import { editedDescription, summaryOf } from "./rich-text.js";
import { ISSUE } from "./transitions.js";

const changelogReply = z.object({
  values: z.array(
    z.object({
      items: z.array(
        z.object({ field: z.string(), fieldId: z.string().optional(), fromString: z.string().nullish() }),
      ),
    }),
  ),
});

/** Jira has no conditional edit, so `setBlock` looks in the issue's history for an edit that it has overwritten. */
export function textEditMethods(
  client: Client,
  issues: Issues,
  criteriaField: string | undefined,
): Required<Pick<Board, "editTask" | "setBlock">> {
  const view = {
    shape: issueReply.extend({ changelog: z.object({ total: z.number() }).optional() }),
    fields: [...ISSUE.fields, ...(criteriaField ? [criteriaField] : [])],
    expand: "changelog",
  };

  /** Reads the issue. `description` is what to store, and is absent if `rewrite` changes nothing. */
  async function prepare(id: string, rewrite: (markdown: string) => string, options?: CallOptions) {
    const issue = await issues.get(id, view, options);
    const [stored, section] = [markdownOf(issue.fields.description), criteriaSection(issue, criteriaField)];
    const shown = withSection(stored, section);
    const edited = rewrite(shown);
    if (edited === shown) return { issue };
    const markdown = withoutSection(edited, section, stored);
    return { issue, description: editedDescription(issue.fields.description, markdown) };
  }

  /** For each change of the description since the history had `startAt` entries, the wiki markup that it replaced. */
  async function replacedTexts(id: string, startAt: number, options?: CallOptions): Promise<string[]> {
    const reply = await issues.send("GET", id, "/changelog", { ...options, query: { startAt } });
    return reply
      .parse(changelogReply)
      .values.flatMap(({ items }) => items)
      .filter(({ field, fieldId = field }) => fieldId === "description")
      .map(({ fromString }) => fromString ?? "");
  }

  /** The history holds wiki markup, which only version 2 of the API accepts. */
  async function restore(id: string, wikiMarkup: string, options?: CallOptions): Promise<void> {
    const address = `${client.baseUrl.replace(/3$/, "2")}/issue/${id}`;
    try {
      await client.send("PUT", address, { ...options, body: { fields: { description: wikiMarkup } } });
    } catch (cause) {
      if (!(cause instanceof BoardError)) throw cause;
      throw new BoardError(
        "invalid",
        `Someone's edit of the description was overwritten, and could not be restored. Copy it from the issue's History. ${cause.message}`,
        { cause },
      );
    }
  }

  return {
    async editTask(id, text, options) {
      const { title, description: markdown } = text;
      const { description } = markdown === undefined ? {} : await prepare(id, () => markdown, options);
      const fields = { ...(title !== undefined && { summary: summaryOf(title) }), description };
      if (title !== undefined || description) await issues.edit(id, { fields }, options);
    },
    async setBlock(id, rewrite, options) {
      const { issue, description } = await prepare(id, rewrite, options);
      if (!description) return;
      await issues.edit(id, { fields: { description } }, options);
      const replaced = issue.changelog ? await replacedTexts(id, issue.changelog.total, options) : [];
      if (replaced.length < 2) return;
      // If someone has saved since our write, theirs is the newest text, and restoring would erase it.
      const { fields } = await issues.get(id, ISSUE, options);
      if (markdownOf(fields.description) !== markdownOf(description)) return;
      await restore(issue.id, replaced.at(-1) ?? "", options);
      throw editConflict();
    },
  };
}
