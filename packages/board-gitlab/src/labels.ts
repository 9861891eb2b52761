import { type Board, BoardError, type CallOptions, type Tag } from "@joan-agents/core";
import { all, type LabelColumns } from "@joan-agents/core/adapter";
import type { Client } from "./client.js";
import type { Project } from "./project.js";
import { type Issue, labelReply } from "./replies.js";

/** The project's labels and its groups'. The id of each is its exact name, since case matters. */
export async function listLabels(client: Client, project: Project, options?: CallOptions): Promise<Tag[]> {
  const labels = await all(client.list(`${project.path}/labels`, labelReply, options));
  return [...new Set(labels.map(({ name }) => name))].map((name) => ({ id: name, name }));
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

/** Columns and tags. Labels are only ever added and removed: replacing the set would undo what people did. */
export function issueLabels(
  client: Client,
  project: Project,
  columns: LabelColumns,
): Pick<Board, "describe" | "create" | "moveTask" | "addTag" | "removeTag"> {
  async function change(id: string, add: string[], remove: string[], options?: CallOptions): Promise<void> {
    const body = {
      ...(add.length > 0 && { add_labels: add.map(checkedLabel) }),
      ...(remove.length > 0 && { remove_labels: remove.map(checkedLabel) }),
    };
    assertLabels(await project.update(id, body, options), add, remove);
  }

  return {
    describe: async (options) => columns.layout(await listLabels(client, project, options)),
    async create(missing, options) {
      for (const { name, color } of columns.toCreate(missing, await listLabels(client, project, options))) {
        const body = { name: checkedLabel(name), color };
        // 409 is for a label that another process has just created.
        await client.send("POST", `${project.path}/labels`, { ...options, body, accept: [409] });
      }
    },
    async moveTask(id, column, options) {
      const borne = (await project.issue(id, options)).labels.map((name) => ({ name }));
      const old = columns.leftBehind(borne, column).map(({ name }) => name);
      await change(id, [column.id], old, options);
    },
    addTag: (id, tag, options) => change(id, [tag.id], [], options),
    removeTag: (id, tag, options) => change(id, [], [tag.id], options),
  };
}
