import type { Board, CallOptions, Relations } from "@joan-agents/core";
import { failedWith } from "@joan-agents/core/adapter";
import * as z from "zod";
import type { Client } from "./client.js";
import type { Project } from "./project.js";
import type { Issue } from "./replies.js";

// REST knows no parents.
const HIERARCHY = `query ($id: WorkItemID!) {
  workItem(id: $id) {
    widgets {
      ... on WorkItemWidgetHierarchy {
        parent { iid project { id } }
        children(first: 100) { nodes { iid project { id } } }
      }
    }
  }
}`;
const SET_PARENT = `mutation ($id: WorkItemID!, $parentId: WorkItemID!) {
  workItemUpdate(input: { id: $id, hierarchyWidget: { parentId: $parentId } }) { errors }
}`;

/** An epic has no project. */
const workItem = z.object({ iid: z.string(), project: z.object({ id: z.string() }).nullish() }).nullish();
const widget = z.object({ parent: workItem, children: z.object({ nodes: z.array(workItem) }).nullish() });
const hierarchyReply = z.object({ workItem: z.object({ widgets: z.array(widget) }).nullish() });
const updateReply = z.object({ workItemUpdate: z.object({ errors: z.array(z.string()) }).nullish() });
const linkReply = z.object({ iid: z.number(), project_id: z.number(), link_type: z.string() });

const globalId = ({ id }: Issue): string => `gid://gitlab/WorkItem/${id}`;

/** Only a task can have a parent within a project, and a task can have no children. */
export const canHoldTasks = (issue: Issue): boolean => issue.issue_type !== "task";

/** Child tasks, and on a paid tier blocking links. */
export function issueRelations(client: Client, project: Project): Pick<Board, "getRelations" | "linkTask"> {
  const linksPath = ({ iid }: Issue): string => `${project.issuePath(String(iid))}/links`;

  async function family(issue: Issue, options?: CallOptions): Promise<Omit<Relations, "blockers">> {
    const request = { query: HIERARCHY, variables: { id: globalId(issue) } };
    const widgets = (await client.graphql(request, hierarchyReply, options))?.workItem?.widgets ?? [];
    const inProject = (item: z.infer<typeof workItem>): string[] =>
      item?.project?.id === `gid://gitlab/Project/${issue.project_id}` ? [item.iid] : [];
    return {
      parent: widgets.flatMap(({ parent }) => inProject(parent))[0],
      children: widgets.flatMap(({ children }) => children?.nodes ?? []).flatMap(inProject),
    };
  }

  async function blockers(issue: Issue, options?: CallOptions): Promise<string[]> {
    const links = await client.json("GET", linksPath(issue), z.array(linkReply), options);
    return links
      .filter(({ link_type, project_id }) => link_type === "is_blocked_by" && project_id === issue.project_id)
      .map(({ iid }) => String(iid));
  }

  async function setParent(child: Issue, parent: Issue, options?: CallOptions): Promise<boolean> {
    if (child.issue_type !== "task" || !canHoldTasks(parent)) return false;
    // GitLab would take the task from the parent that a person gave it.
    const present = (await family(child, options)).parent;
    if (present !== undefined) return present === String(parent.iid);
    const variables = { id: globalId(child), parentId: globalId(parent) };
    const reply = await client.graphql({ query: SET_PARENT, variables }, updateReply, options);
    return reply?.workItemUpdate?.errors.length === 0;
  }

  async function addBlocker(issue: Issue, blocker: Issue, options?: CallOptions): Promise<boolean> {
    const body = {
      target_project_id: String(blocker.project_id),
      target_issue_iid: String(blocker.iid),
      link_type: "is_blocked_by",
    };
    try {
      await client.send("POST", linksPath(issue), { ...options, body });
    } catch (error) {
      // Community Edition refuses with 400, a free plan with 403, and any tier a link that exists.
      if (!failedWith(error, "invalid", "forbidden", "not-found")) throw error;
    }
    return (await blockers(issue, options)).includes(String(blocker.iid));
  }

  return {
    async getRelations(id, options) {
      const issue = await project.issue(id, options);
      return { ...(await family(issue, options)), blockers: await blockers(issue, options) };
    },
    async linkTask(id, { kind, taskId }, options) {
      const link = kind === "parent" ? setParent : addBlocker;
      return link(await project.issue(id, options), await project.issue(taskId, options), options);
    },
  };
}
