// A tracker in memory, with all that people can do on one, and the habits of the real ones.
import {
  type Author,
  type Board,
  BoardError,
  type Comment,
  type Document,
  type Task,
} from "@joan-agents/core";

export const person = (name: string, extra: Partial<Author> = {}): Author => ({
  id: name,
  name,
  bot: false,
  trusted: true,
  ...extra,
});

/** Whether a document is the copy of a replaced revision, and not the task's plan. */
export const isEarlierPlan = (name: string) => name.includes("-earlier-");

export interface Habits {
  /** Refuses conflicting tags, moves approved cards itself, and ignores idempotency keys. */
  joan?: boolean;
  /** Rewrites Markdown, and rejects nothing. */
  linear?: boolean;
  /** Keeps Markdown as it was written, and hides HTML comments. */
  github?: boolean;
  documents?: "readable" | "write-only" | "none";
  commentLength?: number;
  descriptionLength?: number;
  writeIntervalMs?: number;
}

export interface Card {
  task: Task;
  comments: (Comment & { key?: string })[];
  document?: Document;
}

/** Bullets, ticks, emphasis, links and escapes, as Linear returns them. Code is left alone. */
function rewriteMarkdown(markdown: string): string {
  const rewrite = (text: string) =>
    text
      .replace(/^(\s*)- /gm, "$1* ")
      .replace(/^(\s*\* )\[x\]/gm, "$1[X]")
      .replace(/(?<=\w)_(?=\w)/g, "\\_")
      .replace(/(?<=\s)(https?:\/\/[^\s)]+)/g, "[$1](<$1>)")
      .replace(/^(#+ .*)\n(?!\n)/gm, "$1\n\n")
      .replace(/ +\n/g, "\n");
  return markdown
    .split(/(```[\s\S]*?(?:```|$)|`[^`\n]*`)/)
    .map((part, index) => (index % 2 ? part : rewrite(part)))
    .join("")
    .trim();
}

export function tracker(habits: Habits = {}) {
  const earlierPlans = new Map<string, Document>();
  const { documents = "readable", commentLength = 10_000, descriptionLength = 2 ** 22 } = habits;
  const cards = new Map<string, Card>();
  const tags = new Set(habits.joan ? ["Plan-Approved", "Plan-Rejected", "Clarification-Answered"] : []);
  const columns = [habits.linear ? "Todo" : "To Do", "Analyse", "Development", "Done"];
  const store = habits.linear ? rewriteMarkdown : (text: string) => text;
  const named = (name: string) => ({ id: name, name });
  const log = { writes: [] as string[], reads: [] as string[] };
  let ticks = 0;
  const now = () => new Date(Date.UTC(2026, 0, 1) + ++ticks * 1000).toISOString();

  function card(id: string): Card {
    const found = cards.get(id);
    if (!found) throw new BoardError("not-found", `No task ${id}.`);
    return found;
  }

  function addTag(id: string, name: string) {
    const { task } = card(id);
    const has = (tag: string) => task.tags.includes(tag);
    const conflicts =
      (name === "Ready" && (has("Plan-Pending-Approval") || has("Planned"))) ||
      (name === "Planned" && (has("Ready") || has("Plan-Pending-Approval"))) ||
      (name === "Plan-Approved" && !has("Plan-Pending-Approval"));
    if (habits.joan && conflicts) throw new BoardError("invalid", `${name} conflicts with another tag.`);
    tags.add(name);
    if (!has(name)) task.tags.push(name);
    if (habits.joan && name === "Plan-Approved" && task.column === "Analyse") {
      task.tags = [...task.tags.filter((tag) => !tag.startsWith("Plan-")), "Planned"];
      tags.add("Planned");
      task.column = "Development";
    }
  }

  function removeTag(id: string, name: string) {
    card(id).task.tags = card(id).task.tags.filter((tag) => tag !== name);
  }

  function addComment(id: string, body: string, author = person("owner"), key?: string) {
    const comment = { id: `c${ticks + 1}`, body: store(body), author, createdAt: now(), key };
    card(id).comments.push(comment);
    return comment;
  }

  function add(fields: Partial<Task> = {}): string {
    const id = fields.id ?? String(cards.size + 1);
    const task: Task = {
      id,
      key: `T-${id}`,
      title: "Export invoices as CSV",
      description: "Finance needs it.",
      column: columns[0] as string,
      tags: [],
      priority: "none",
      createdAt: now(),
      closed: false,
      ...fields,
    };
    for (const tag of task.tags) tags.add(tag);
    cards.set(id, { task, comments: [] });
    return id;
  }

  const read =
    <A extends unknown[], R>(name: string, method: (...args: A) => R) =>
    async (...args: A) => {
      log.reads.push(name);
      return structuredClone(method(...args));
    };
  const write =
    <A extends unknown[], R>(name: (...args: A) => string, method: (...args: A) => R) =>
    async (...args: A) => {
      log.writes.push(name(...args));
      return structuredClone(method(...args));
    };

  const board: Board = {
    limits: { commentLength, descriptionLength, writeIntervalMs: habits.writeIntervalMs },
    keepsMarkdown: habits.github,
    hidesHtmlComments: habits.github,
    describe: read("describe", () => ({ columns: columns.map(named), tags: [...tags].map(named) })),
    async create(missing) {
      columns.push(...missing.columns);
      for (const tag of missing.tags) tags.add(tag);
    },
    async *listTasks(query) {
      log.reads.push("listTasks");
      for (const { task, comments } of [...cards.values()].reverse()) {
        if (task.closed || query.columns?.every(({ name }) => name !== task.column)) continue;
        yield structuredClone(habits.linear && query.withComments ? { ...task, comments } : task);
      }
    },
    getTask: read("getTask", (id: string) => cards.get(id)?.task),
    createTask: write(
      () => "create",
      ({ title, description, column, tags = [] }) =>
        card(add({ title, description, column: column.name, tags: tags.map(({ name }) => name) })).task,
    ),
    editTask: write(
      () => "description",
      (id, text) => {
        const { task } = card(id);
        task.title = text.title ?? task.title;
        task.description = store(text.description ?? task.description);
      },
    ),
    moveTask: write(
      (_id, column) => `move ${column.name}`,
      (id, column) => {
        card(id).task.column = column.name;
      },
    ),
    addTag: write(
      (_id, tag) => `+${tag.name}`,
      (id, tag) => addTag(id, tag.name),
    ),
    removeTag: write(
      (_id, tag) => `-${tag.name}`,
      (id, tag) => removeTag(id, tag.name),
    ),
    listComments: read("listComments", (id: string) => card(id).comments),
    addComment: write(
      () => "comment",
      (id, { body, idempotencyKey, author }) => {
        if (body.length > commentLength) throw new BoardError("invalid", "The comment is too long.");
        const posted = habits.linear && card(id).comments.find(({ key }) => key === idempotencyKey);
        return posted || addComment(id, body, author, idempotencyKey);
      },
    ),
    documents:
      documents === "none"
        ? undefined
        : {
            put: write(
              () => "document",
              (id, { name, content }) => {
                const document = { content: store(content), updatedAt: now() };
                if (isEarlierPlan(name)) earlierPlans.set(name, document);
                else card(id).document = document;
                return {};
              },
            ),
            get:
              documents === "readable"
                ? read("getDocument", (id: string, name: string) =>
                    isEarlierPlan(name) ? earlierPlans.get(name) : card(id).document,
                  )
                : undefined,
          },
  };

  return {
    board,
    cards,
    log,
    card,
    add,
    say: addComment,
    tag: addTag,
    untag: removeTag,
    edit(id: string, fields: Partial<Task>) {
      Object.assign(card(id).task, fields);
    },
    editComment(id: string, index: number, change: (body: string) => string, editedBy?: string) {
      const comment = card(id).comments.at(index) as Comment;
      Object.assign(comment, { body: store(change(comment.body)), editedAt: now(), editedBy });
    },
    /** Trackers report each author's access as it is today, on their old comments too. */
    setAccess(name: string, trusted: boolean) {
      for (const { author } of [...cards.values()].flatMap(({ comments }) => comments))
        if (author.name === name) author.trusted = trusted;
    },
    editPlan(id: string, change: (content: string) => string) {
      card(id).document = { content: store(change(card(id).document?.content ?? "")), updatedAt: now() };
    },
    bodies: (id: string) => card(id).comments.map(({ body }) => body),
    last: (id: string) => card(id).comments.at(-1)?.body ?? "",
    place: (id: string) => [card(id).task.column, ...card(id).task.tags.toSorted()],
  };
}

/** Footers are derived from comment ids, which differ between two histories. */
export const withoutFooter = (text = "") =>
  text.replace(/^(?:<!-- )?joan-agents · v\d · (\w+) ·.*$/m, "· $1 ·");
