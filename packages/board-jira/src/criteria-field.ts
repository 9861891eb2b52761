// Many teams keep acceptance criteria in a custom field. The agents see that field as the last section of the description.
import { type CallOptions, InputError } from "@joan-agents/core";
import { failedWith } from "@joan-agents/core/adapter";
import { sameName } from "@joan-agents/core/internal";
import * as z from "zod";
import { type Client, IN_ENGLISH } from "./client.js";
import { markdownOf } from "./mapping.js";
import { document, type Issue } from "./replies.js";

const HEADING = "## Acceptance criteria";

const fieldsReply = z.array(
  z.object({
    id: z.string(),
    name: z.string(),
    custom: z.boolean().default(false),
    scope: z.object({ project: z.object({ id: z.string() }).optional() }).optional(),
  }),
);

type CustomField = z.infer<typeof fieldsReply>[number];

const listItem = z.union([
  z.string(),
  z.object({ name: z.string() }).transform(({ name }) => name),
  z.object({ value: z.string() }).transform(({ value }) => value),
]);

/** The Markdown of a paragraph field, a short text field, or a list such as checkboxes. */
const fieldText = z.union([
  document.transform(markdownOf),
  listItem,
  z.array(listItem).transform((items) => items.map((item) => `- ${item}`).join("\n")),
]);

/** The site's custom fields, or `undefined` if the account may not list them. */
export async function listCustomFields(
  client: Client,
  options?: CallOptions,
): Promise<CustomField[] | undefined> {
  try {
    const fields = await client.json("GET", "/field", fieldsReply, { ...options, headers: IN_ENGLISH });
    return fields.filter(({ custom }) => custom);
  } catch (error) {
    if (failedWith(error, "forbidden", "not-found")) return undefined;
    throw error;
  }
}

/** The fields called "Acceptance criteria" that a project can use. A team-managed project's own fields come first. */
export function findCriteriaFields(fields: CustomField[], projectId: string): CustomField[] {
  const named = fields.filter(({ name }) => sameName(name, "Acceptance criteria"));
  return [
    ...named.filter(({ scope }) => scope?.project?.id === projectId),
    ...named.filter(({ scope }) => !scope?.project),
  ];
}

/** The section that shows an issue's criteria, or an empty string if its field is empty. */
export function criteriaSection({ fields }: Issue, fieldId: string | undefined): string {
  const text = fieldId && fieldText.safeParse(fields[fieldId]).data?.trim();
  return text ? `${HEADING}\n\n${text}` : "";
}

export const withSection = (description: string, section: string): string =>
  [description, section].filter(Boolean).join("\n\n");

/** What to store of an edited description. Throws if the edit changed the section, because the field would still show the old one. */
export function withoutSection(edited: string, section: string, stored: string): string {
  if (!section) return edited;
  const text = edited.replace(/\r\n?/g, "\n");
  const start = text.lastIndexOf(section);
  const after = text.slice(start + section.length);
  if (start >= 0 && /^\s*$|^\n\n/.test(after)) return text.slice(0, start) + after;
  if (text.split(HEADING).length <= stored.split(HEADING).length) return text;
  throw new InputError(
    "This issue keeps its acceptance criteria in a field of their own. Change them in Jira, and leave them out of the description. Nothing was saved.",
  );
}
