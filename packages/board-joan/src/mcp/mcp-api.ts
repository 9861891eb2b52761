import { BoardError } from "@joan-agents/core";
import { excerpt } from "@joan-agents/core/adapter";
import { isUuid, type JoanApi } from "../api.js";
import { failure } from "../failures.js";
import { projectRecord, taskRecord } from "../records.js";
import {
  parseAttachment,
  parseAttachmentIds,
  parseComments,
  parseConfirmation,
  parseListing,
  parseNamed,
  parseRecord,
  type WriteTool,
} from "./replies.js";
import type { Session } from "./session.js";
import { type Ask, confirm, taskLister } from "./task-list.js";

export function mcpApi(session: Session, warn: (message: string) => void): JoanApi {
  const ask: Ask = async (tool, args, signal) => {
    for (const id of [args.project_id, args.task_id, args.entity_id]) {
      if (typeof id === "string" && !isUuid(id)) {
        throw failure("not-found", `Joan's ids are UUIDs, and "${excerpt(id)}" is not one`);
      }
    }
    return { tool, text: await session.call(tool, args, signal) };
  };
  const write = async (
    tool: WriteTool,
    args: Record<string, unknown>,
    signal?: AbortSignal,
  ): Promise<string> => parseConfirmation({ ...(await ask(tool, args, signal)), tool });

  const project: JoanApi["project"] = async (id, signal) =>
    parseRecord(await ask("get_project", { project_id: id }, signal), projectRecord);
  const task: JoanApi["task"] = async (id, signal) =>
    parseRecord(await ask("get_task", { task_id: id }, signal), taskRecord);

  return {
    close: session.close,
    project,
    projects: async (signal) =>
      confirm(parseListing(await ask("list_projects", {}, signal), "project"), (id) => project(id, signal)),

    async columns(id, signal) {
      const columns = parseNamed(await ask("list_columns", { project_id: id }, signal), "column");
      if (columns.length > 0) return columns;
      throw new BoardError(
        "unavailable",
        "joan-mcp lists no columns, which is also what it says of a list that it cannot read. " +
          "Add a column in Joan if there is none, or else set JOAN_AUTH_TOKEN to use REST.",
      );
    },
    async createColumn(id, column, signal) {
      await write("create_column", { project_id: id, ...column }, signal);
    },
    tags: async (id, signal) => parseNamed(await ask("list_project_tags", { project_id: id }, signal), "tag"),
    async createTag(id, name, signal) {
      await write("create_project_tag", { project_id: id, name }, signal);
    },

    task,
    tasks: taskLister(ask, task, warn),
    // With `sync_column` on, joan-mcp guesses a status from the column's name, and a column from the status.
    createTask: (draft, signal) => write("create_task", { ...draft, sync_column: false }, signal),
    async updateTask(id, changes, signal) {
      await write("update_task", { task_id: id, ...changes, sync_column: false }, signal);
    },
    taskTags: async (project_id, task_id, signal) =>
      parseNamed(await ask("get_task_tags", { project_id, task_id }, signal), "tag"),
    async addTag(project_id, task_id, tag_id, signal) {
      await write("add_tag_to_task", { project_id, task_id, tag_id }, signal);
    },
    async removeTag(project_id, task_id, tag_id, signal) {
      await write("remove_tag_from_task", { project_id, task_id, tag_id }, signal);
    },

    comments: async (id, signal) => parseComments(await ask("list_task_comments", { task_id: id }, signal)),
    addComment: (id, content, signal) => write("create_task_comment", { task_id: id, content }, signal),

    async attachments(taskId, filename, signal) {
      const list = await ask("list_attachments", { entity_type: "task", entity_id: taskId }, signal);
      const candidates = parseAttachmentIds(list, filename).map((id) => ({ id }));
      const attachments = await confirm({ count: 0, candidates }, async (id) => ({
        ...parseAttachment(await ask("get_attachment", { attachment_id: id }, signal)),
        id,
      }));
      return attachments.filter(
        (file) => file.filename === filename && file.attachedTo === `task (${taskId})`,
      );
    },
    async upload(taskId, { filename, content, description }, signal) {
      if (/["\r\n]/.test(filename)) {
        throw new BoardError(
          "invalid",
          "joan-mcp cannot upload a file whose name holds a quote or a line break.",
        );
      }
      const file_base64 = Buffer.from(content).toString("base64");
      const args = { entity_type: "task", entity_id: taskId, filename, file_base64, description };
      return write("upload_attachment", args, signal);
    },
    async deleteAttachment(id, signal) {
      await write("delete_attachment", { attachment_id: id }, signal);
    },
  };
}
