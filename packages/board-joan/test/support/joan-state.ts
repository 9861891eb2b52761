import { randomUUID } from "node:crypto";

/** What Joan's backend may or may not do. Each test picks the answers. */
export interface Quirks {
  /** The key that lists are wrapped in. */
  envelope?: string;
  /** How a task shows its tags. `legacy` is an unrelated field that is always empty. */
  tags?: "objects" | "names" | "absent" | "legacy";
  /** `2026-01-07 15:45:00` instead of ISO 8601. Either way, times are in whole seconds. */
  sqliteTimes?: boolean;
  /** The single-task route says `todo` and `high` where the list says `pending` and `3`. */
  frontendWords?: boolean;
  /** Lists of tasks and comments are cut to this length unless a `limit` is sent. */
  cap?: number;
  offset?: "ignored" | "refused";
  commentsNewestFirst?: boolean;
  /** Adding a tag answers 201 with no body. */
  emptyTagReply?: boolean;
  /** Where download links point, instead of a path on the API's own host. */
  downloadOrigin?: string;
}

export class Refusal extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

export const OWNER = { id: randomUUID(), name: "Ada", email: "ada@example.com" };
export const COLLEAGUE = { id: randomUUID(), name: "Bo", email: "bo@example.com" };

const CONFLICTS = {
  Ready: ["Plan-Pending-Approval", "Planned"],
  Planned: ["Ready", "Plan-Pending-Approval"],
};

/** One Joan project and its rules. Tests call these methods to act as people in Joan's own app. */
export class JoanState {
  readonly project = {
    id: randomUUID(),
    name: "Invoices",
    status: "active",
    workflow_mode: "standard",
    members: [OWNER, COLLEAGUE].map(({ id, ...rest }) => ({ user_id: id, role: "admin", ...rest })),
  };
  readonly otherProjects = [];
  readonly columns = [];
  readonly tags = [];
  readonly tasks = [];
  attachments = [];
  /** Replace it to step or freeze Joan's clock. */
  now = () => Date.now();

  constructor(
    public quirks: Quirks,
    columns: string[],
  ) {
    for (const name of columns) this.addColumn({ name });
  }

  time() {
    const text = new Date(this.now()).toISOString().slice(0, 19);
    return this.quirks.sqliteTimes ? text.replace("T", " ") : `${text}Z`;
  }

  column(name: string) {
    return this.columns.find((column) => column.name === name);
  }

  task(id: string) {
    const task = this.tasks.find((known) => known.id === id);
    if (!task) throw new Refusal(404, "Task not found");
    return task;
  }

  #checkName(name: string, among: { name: string }[]) {
    if (!name || name.length > 50) throw new Refusal(422, "A name has 1 to 50 characters");
    if (among.some((item) => item.name.toLowerCase() === name.toLowerCase())) {
      throw new Refusal(409, "It already exists");
    }
  }

  addColumn({ position = this.columns.length, ...fields }) {
    this.#checkName(fields.name, this.columns);
    for (const column of this.columns) if (column.position >= position) column.position++;
    const column = { id: randomUUID(), position, is_default: this.columns.length === 0, ...fields };
    this.columns.push(column);
    return column;
  }

  createTag(name: string) {
    this.#checkName(name, this.tags);
    const tag = { id: randomUUID(), project_id: this.project.id, name, color: "#22C55E" };
    this.tags.push(tag);
    return tag;
  }

  addTask({ column = "To Do", tags = [], ...fields } = {}) {
    for (const name of tags) if (!this.tags.some((tag) => tag.name === name)) this.createTag(name);
    const task = {
      id: randomUUID(),
      task_number: this.tasks.length + 1,
      title: `Task ${this.tasks.length + 1}`,
      description: null,
      project_id: this.project.id,
      column_id: this.column(column)?.id,
      status: "pending",
      priority: 0,
      created_at: this.time(),
      tags,
      comments: [],
      ...fields,
    };
    this.tasks.push(task);
    return task;
  }

  deleteTask(id: string) {
    this.tasks.splice(this.tasks.indexOf(this.task(id)), 1);
  }

  /** Refuses conflicting tags, and hands an approved plan over by itself. */
  tag(id: string, name: string) {
    const task = this.task(id);
    const has = (tag: string) => task.tags.includes(tag);
    if (has(name)) throw new Refusal(409, "The task already has this tag");
    if (CONFLICTS[name]?.some(has) || (name === "Plan-Approved" && !has("Plan-Pending-Approval"))) {
      throw new Refusal(400, "Tag conflict");
    }
    const ensureTag = (wanted: string) =>
      this.tags.some((tag) => tag.name === wanted) || this.createTag(wanted);
    ensureTag(name);
    task.tags.push(name);

    const isYolo = name === "Plan-Pending-Approval" && this.project.workflow_mode === "yolo";
    if ((name === "Plan-Approved" || isYolo) && task.column_id === this.column("Analyse")?.id) {
      ensureTag("Planned");
      task.tags = [...task.tags.filter((tag) => !/^Plan-(Approved|Pending-Approval)$/.test(tag)), "Planned"];
      task.column_id = this.column("Development").id;
    }
  }

  comment(id: string, content: string, user = OWNER) {
    if (!content || content.length > 10_000) throw new Refusal(422, "A comment has 1 to 10000 characters");
    const time = this.time();
    const comment = {
      id: randomUUID(),
      user_id: user.id,
      user_name: user.name,
      content,
      created_at: time,
      updated_at: time,
    };
    this.task(id).comments.push(comment);
    return comment;
  }

  attach(id: string, filename: string, content: string, fields = {}) {
    const attachment = {
      id: randomUUID(),
      entity_id: this.task(id).id,
      filename,
      display_name: filename,
      description: null,
      uploaded_at: this.time(),
      content,
      ...fields,
    };
    this.attachments.push(attachment);
    return attachment;
  }

  /** A task as a person sees it. */
  view(id: string) {
    const { column_id, tags, description, comments, status } = this.task(id);
    return {
      column: this.columns.find((column) => column.id === column_id)?.name,
      status,
      tags: tags.toSorted(),
      description,
      comments: comments.map(({ content }) => content),
      files: this.attachments.filter((file) => file.entity_id === id).map(({ content }) => content),
    };
  }
}
