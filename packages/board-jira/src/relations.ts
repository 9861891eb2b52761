import type { Board, CallOptions } from "@joan-agents/core";
import { all, failedWith } from "@joan-agents/core/adapter";
import * as z from "zod";
import { type Client, IN_ENGLISH } from "./client.js";
import type { Issues } from "./issues.js";
import type { JiraProject } from "./project.js";
import { type IssueType, issueRef, relationsReply } from "./replies.js";

export const RELATIONS = { shape: relationsReply, fields: Object.keys(relationsReply.shape.fields.shape) };

const linkTypesReply = z.object({
  issueLinkTypes: z.array(z.object({ id: z.string(), name: z.string(), outward: z.string().optional() })),
});

/** -1 for a sub-task, 0 for a task, story or bug, and 1 for an epic. A parent is one level above its child. */
export const levelOf = ({ hierarchyLevel, subtask }: IssueType): number =>
  hierarchyLevel ?? (subtask ? -1 : 0);

const isBlocking = ({ name, outward }: { name: string; outward?: string }): boolean =>
  [name, outward].some((words) => /^blocks$/i.test(words ?? ""));

export function relationMethods(
  client: Client,
  project: JiraProject,
  issues: Issues,
): Required<Pick<Board, "getRelations" | "linkTask">> {
  async function setParent(id: string, parentId: string, options?: CallOptions): Promise<boolean> {
    const child = (await issues.get(id, RELATIONS, options)).fields;
    if (child.parent?.id === parentId) return true;
    const parent = (await issues.get(parentId, RELATIONS, options)).fields;
    // The API cannot turn an issue into a sub-task, or give a sub-task to another issue.
    if (child.issuetype.subtask || levelOf(parent.issuetype) !== levelOf(child.issuetype) + 1) return false;
    await issues.edit(id, { fields: { parent: { id: parentId } } }, options);
    return true;
  }

  async function addBlocker(id: string, blockerId: string, options?: CallOptions): Promise<boolean> {
    const types = await client
      .json("GET", "/issueLinkType", linkTypesReply, { ...options, headers: IN_ENGLISH })
      .catch((error: unknown) => {
        // The site has linking turned off.
        if (failedWith(error, "not-found")) return undefined;
        throw error;
      });
    const type = types?.issueLinkTypes.find(isBlocking);
    if (!type) return false;
    // The inward issue is the one that blocks. A repeat makes no second link.
    const body = { type: { id: type.id }, inwardIssue: { id: blockerId }, outwardIssue: { id } };
    await client.send("POST", "/issueLink", { ...options, body });
    return true;
  }

  return {
    async getRelations(id, options) {
      const issue = await issues.get(id, RELATIONS, options);
      const { issuetype, parent, subtasks, issuelinks } = issue.fields;
      const below = { where: [`parent = ${Number(issue.id)}`], order: "key ASC" };
      const children =
        levelOf(issuetype) > 0
          ? await all(issues.search(below, { shape: issueRef, fields: ["summary"] }, options))
          : subtasks;
      const blockers = issuelinks.flatMap(({ type, inwardIssue }) => (isBlocking(type) && inwardIssue) || []);
      return {
        parent: parent && project.holds(parent) ? parent.id : undefined,
        children: children.map((child) => child.id),
        blockers: blockers.filter(project.holds).map((blocker) => blocker.id),
      };
    },
    linkTask: (id, { kind, taskId }, options) =>
      (kind === "parent" ? setParent : addBlocker)(id, taskId, options),
  };
}
