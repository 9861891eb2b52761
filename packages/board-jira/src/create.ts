import { BoardError, type CallOptions, type TaskDraft } from "@joan-agents/core";
import { all, paged, type RequestOptions, waitForLateCreate } from "@joan-agents/core/adapter";
import { sameName } from "@joan-agents/core/internal";
import * as z from "zod";
import { type Client, IN_ENGLISH } from "./client.js";
import type { Issues } from "./issues.js";
import { priorityOf } from "./mapping.js";
import type { JiraProject } from "./project.js";
import { levelOf, RELATIONS } from "./relations.js";
import { type Field, fieldReply, type Issue, type IssueType, issueRef, issueTypesReply } from "./replies.js";
import { newDocument, summaryOf } from "./rich-text.js";
import { type FieldValues, namingUnfilledFields, valuesFor } from "./transitions.js";

/** Creates issues. Jira takes no idempotency key, so the key is stored as a property of the issue and looked for. */
export interface Creator {
  /** The type of a new issue at a level of the hierarchy, if the account can create one. */
  typeAt(level: number, options?: CallOptions): Promise<IssueType | undefined>;
  /** The fields that a new issue of a type can be given. */
  screenOf(type: IssueType, options?: CallOptions): Promise<Record<string, Field>>;
  /** The id of the issue that an earlier attempt created. */
  findEarlier(draft: TaskDraft, options?: CallOptions): Promise<string | undefined>;
  /** The id of a new issue, which is in its workflow's first status. */
  create(draft: TaskDraft, options?: CallOptions): Promise<string>;
  /** Adds what the create screen had no field for. Resolves with whether anything was missing. */
  complete(issue: Issue, draft: TaskDraft, options?: CallOptions): Promise<boolean>;
}

const PROPERTY = "joan-agents";
const KEYED = {
  shape: issueRef.extend({
    properties: z.object({ [PROPERTY]: z.object({ key: z.string() }).optional() }).catch({}),
  }),
  fields: ["summary"],
  properties: [PROPERTY],
};
const screenReply = z.object({
  fields: z.array(fieldReply.extend({ fieldId: z.string() })),
  total: z.number().default(0),
});
/** An attempt is repeated soon after it failed, so its issue is among the newest. */
const NEWEST_SEARCHED = 100;

/** The draft's optional fields, as Jira takes them. */
function optionalFields({ description, tags = [] }: TaskDraft): FieldValues {
  return {
    ...(description.trim() && { description: newDocument("description", description) }),
    ...(tags.length > 0 && { labels: tags.map(({ id }) => id) }),
  };
}

const findType = (types: IssueType[], wanted: string): IssueType | undefined =>
  types.find(({ id, name }) => id === wanted || sameName(name, wanted));

export function openCreator(
  client: Client,
  project: JiraProject,
  issues: Issues,
  { issueType, fields: values = {} }: { issueType?: string; fields?: FieldValues },
): Creator {
  const path = `/issue/createmeta/${project.key}/issuetypes`;

  async function typesAt(level: number, options: RequestOptions): Promise<IssueType[]> {
    const request = { ...options, query: { maxResults: 200 } };
    const { issueTypes } = await client.json("GET", path, issueTypesReply, request);
    return issueTypes.filter((type) => levelOf(type) === level);
  }

  const typeAt: Creator["typeAt"] = async (level, options) => {
    const types = await typesAt(level, { ...options, headers: IN_ENGLISH });
    if (level !== 0 || !issueType) return findType(types, "Task") ?? findType(types, "Story") ?? types[0];
    // The config can also name the type in the account's own language.
    return findType(types, issueType) ?? findType(await typesAt(level, { ...options }), issueType);
  };

  const screenOf: Creator["screenOf"] = async (type, options) => {
    const fields = paged("Jira", async (startAt: number = 0) => {
      const query = { startAt, maxResults: 200 };
      const page = await client.json("GET", `${path}/${type.id}`, screenReply, { ...options, query });
      const next = startAt + page.fields.length;
      return { items: page.fields, next: next > startAt && next < page.total ? next : undefined };
    });
    return Object.fromEntries((await all(fields)).map((field) => [field.fieldId, field]));
  };

  /** The issues that could have a draft's key. Its parent's sub-tasks are read without the search index. */
  async function* candidates(
    { parentId }: TaskDraft,
    options?: CallOptions,
  ): AsyncGenerator<z.infer<typeof KEYED.shape>> {
    const subtasks = parentId ? (await issues.get(parentId, RELATIONS, options)).fields.subtasks : [];
    for (const { id } of subtasks.toReversed()) yield await issues.get(id, KEYED, options);
    yield* issues.unindexed(KEYED, options);
    yield* issues.search({ order: "key DESC", limit: NEWEST_SEARCHED }, KEYED, options);
  }

  return {
    typeAt,
    screenOf,
    async findEarlier(draft, options) {
      if (!draft.idempotencyKey) return undefined;
      for await (const { id, properties } of candidates(draft, options)) {
        if (properties[PROPERTY]?.key === draft.idempotencyKey) return id;
      }
      return undefined;
    },
    async create(draft, options) {
      const { title, priority = "none", parentId, idempotencyKey } = draft;
      const parent = parentId ? await issues.get(parentId, RELATIONS, options) : undefined;
      // Nothing is below a sub-task, and a project can have sub-tasks turned off. The issue then stands alone.
      const childType = parent && (await typeAt(levelOf(parent.fields.issuetype) - 1, options));
      const type = childType ?? (await typeAt(0, options));
      if (!type) {
        throw new BoardError(
          "invalid",
          `This account can create no ${issueType ?? "issue"} in ${project.key}. Check \`board.issueType\`, and the Create Issues permission.`,
        );
      }
      const screen = await screenOf(type, options);
      const rank = screen.priority?.allowedValues?.find((value) => priorityOf(value) === priority);
      const fields = {
        ...valuesFor(screen, values),
        project: { key: project.key },
        issuetype: { id: type.id },
        summary: summaryOf(title),
        ...valuesFor(screen, optionalFields(draft)),
        ...(rank && priority !== "none" && { priority: { id: rank.id } }),
        ...(childType && { parent: { id: parent.id } }),
      };
      const properties = idempotencyKey ? [{ key: PROPERTY, value: { key: idempotencyKey } }] : undefined;
      const { id } = await client
        .json("POST", "/issue", issueRef, {
          ...options,
          body: { fields, properties },
        })
        .catch(namingUnfilledFields(`A new ${type.name}`, screen, values))
        .catch(waitForLateCreate);
      issues.wrote(id);
      return id;
    },
    async complete({ id, fields: stored }, { description, tags = [] }, options) {
      const labels = tags.filter((tag) => !stored.labels?.includes(tag.id)).map((tag) => ({ add: tag.id }));
      const lacksDescription = description.trim() !== "" && !stored.description;
      if (labels.length === 0 && !lacksDescription) return false;
      const fields = lacksDescription ? { description: newDocument("description", description) } : undefined;
      await issues.edit(id, { fields, update: labels.length > 0 ? { labels } : undefined }, options);
      return true;
    },
  };
}
