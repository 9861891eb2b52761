import { BoardError, type CallOptions, type Tag } from "@joan-agents/core";
import { all, type LabelColumns } from "@joan-agents/core/adapter";
import type { Client } from "./client.js";
import type { Project } from "./project.js";
import { type Issue, labelReply } from "./replies.js";

/** A label's id is its exact name, since case matters to GitLab. */
const toTag = (name: string): Tag => ({ id: name, name });

/** The labels of the project and of its groups. */
export async function listLabels(client: Client, project: Project, options?: CallOptions): Promise<Tag[]> {
  const labels = await all(client.list(`${project.path}/labels`, labelReply, options));
  return [...new Set(labels.map(({ name }) => name))].map(toTag);
}

/** GitLab would take a name with a comma for two labels, and create both. */
export function checkedLabel(name: string): string {
  if (!name.includes(",")) return name;
  throw new BoardError("invalid", `A GitLab label cannot hold a comma. Choose another name than '${name}'.`);
}

/** GitLab drops a change of labels that the account may not make, and still reports success. */
export function assertLabels({ iid, labels }: Issue, added: string[], removed: string[] = []): void {
  const dropped =
    added.find((name) => !labels.includes(name)) ?? removed.find((name) => labels.includes(name));
  if (dropped === undefined) return;
  throw new BoardError(
    "forbidden",
    `GitLab ignored the change of the label '${dropped}' on issue ${iid}. The token's account needs the Reporter role or higher.`,
  );
}

/** The members of `Board` that deal with columns and tags. */
export function issueLabels(
  client: Client,
  project: Project,
  columns: LabelColumns,
): ReturnType<LabelColumns["boardMembers"]> {
  async function change(id: string, add: string[], remove: string[], options?: CallOptions): Promise<Tag[]> {
    const body = {
      ...(add.length > 0 && { add_labels: add.map(checkedLabel) }),
      ...(remove.length > 0 && { remove_labels: remove.map(checkedLabel) }),
    };
    const issue = await project.update(id, body, options);
    assertLabels(issue, add, remove);
    return issue.labels.map(toTag);
  }

  return {
    ...columns.boardMembers({
      list: (options) => listLabels(client, project, options),
      async create({ name, color }, options) {
        const body = { name: checkedLabel(name), color };
        // 409 is for a label that another process has just created.
        await client.send("POST", `${project.path}/labels`, { ...options, body, accept: [409] });
      },
      add: (id, label, options) => change(id, [label.id], [], options),
      async remove(id, label, options) {
        await change(id, [], [label.id], options);
      },
    }),
    // GitLab can swap the labels in one write, so a move is never left half done.
    async moveTask(id, column, options) {
      const old = columns.leftBehind((await project.issue(id, options)).labels.map(toTag), column);
      await change(
        id,
        [column.id],
        old.map(({ name }) => name),
        options,
      );
    },
  };
}
