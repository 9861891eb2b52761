import { type JoanState, OWNER, Refusal } from "./joan-state.js";

/** Joan's REST routes, as `[method and path, handler]`. A handler gets the request and then the path's ids. */
export function routesOf(joan: JoanState) {
  const list = (items, total = items.length) =>
    joan.quirks.envelope ? { [joan.quirks.envelope]: items, total } : items;

  function page(items, query: URLSearchParams) {
    const { cap = Number.POSITIVE_INFINITY, offset } = joan.quirks;
    if (query.has("offset") && offset === "refused") throw new Refusal(400, "Unknown parameter");
    const start = offset ? 0 : Number(query.get("offset"));
    return list(items.slice(start, start + Number(query.get("limit") ?? cap)), items.length);
  }

  const tagsOf = (task) => joan.tags.filter(({ name }) => task.tags.includes(name));

  function show(task) {
    const { comments: _, tags, ...fields } = task;
    const forms = { objects: tagsOf(task), names: tags, absent: undefined, legacy: [] };
    return { ...fields, tags: forms[joan.quirks.tags ?? "objects"] };
  }

  function showOne(id: string) {
    const task = show(joan.task(id));
    if (!joan.quirks.frontendWords) return task;
    const status = { pending: "todo", completed: "done" }[task.status] ?? task.status;
    return { ...task, status, priority: ["none", "low", "medium", "high"][task.priority] };
  }

  function find(items, id: string, noun: string) {
    const item = items.find((known) => known.id === id);
    if (!item) throw new Refusal(404, `${noun} not found`);
    return item;
  }
  const file = (id: string) => find(joan.attachments, id, "Attachment");
  const metadata = ({ content: _, ...fields }) => fields;

  function checked(body) {
    if ("tags" in body) throw new Refusal(422, "This field does not set project tags");
    if (body.title === "") throw new Refusal(422, "A task needs a title");
    if (body.column_id) find(joan.columns, body.column_id, "Column");
    if (typeof (body.priority ?? 0) !== "number") throw new Refusal(422, "Priority is a number");
    return body;
  }

  const project = `/projects/${joan.project.id}`;
  return [
    ["GET /auth/me", () => OWNER],
    ["GET /projects", () => list([joan.project, ...joan.otherProjects])],
    ["GET /projects/:", (_, id) => find([joan.project, ...joan.otherProjects], id, "Project")],
    [`GET ${project}/columns`, () => list(joan.columns)],
    [`POST ${project}/columns`, ({ body }) => joan.addColumn(body)],
    [`GET ${project}/tags`, () => list(joan.tags)],
    [`POST ${project}/tags`, ({ body }) => joan.createTag(body.name)],
    [
      `GET ${project}/tasks`,
      ({ query }) => {
        const tasks = joan.tasks
          .filter((task) => task.project_id === joan.project.id)
          .filter((task) => task.status === (query.get("status") ?? task.status));
        return page(tasks.toReversed().map(show), query);
      },
    ],
    [
      `GET ${project}/actionable-tasks`,
      () => {
        const toDo = joan.tasks.filter((task) => task.column_id === joan.column("To Do")?.id);
        return { queues: { ba: toDo.map(({ id }) => ({ task_id: id })), architect: [] } };
      },
    ],
    ["GET /tasks/:", (_, id) => showOne(id)],
    ["GET /tasks/:/with-subtasks", (_, id) => ({ ...showOne(id), subtasks: [] })],
    ["POST /tasks", ({ body }) => show(joan.addTask(checked(body)))],
    ["PATCH /tasks/:", ({ body }, id) => show(Object.assign(joan.task(id), checked(body)))],
    [`GET ${project}/tasks/:/tags`, (_, id) => list(tagsOf(joan.task(id)))],
    [
      `POST ${project}/tasks/:/tags/:`,
      (_, id, tagId) => {
        joan.tag(id, find(joan.tags, tagId, "Tag").name);
        return joan.quirks.emptyTagReply ? "" : { success: true };
      },
    ],
    [
      `DELETE ${project}/tasks/:/tags/:`,
      (_, id, tagId) => {
        const task = joan.task(id);
        const { name } = find(tagsOf(task), tagId, "Tag");
        task.tags = task.tags.filter((tag) => tag !== name);
      },
    ],
    [
      "GET /tasks/:/comments",
      ({ query }, id) => {
        const { comments } = joan.task(id);
        return page(joan.quirks.commentsNewestFirst ? comments.toReversed() : comments, query);
      },
    ],
    ["POST /tasks/:/comments", ({ body }, id) => joan.comment(id, body.content)],
    [
      "POST /attachments/upload",
      ({ body: { entity_id, filename, content, description = null } }) =>
        metadata(joan.attach(entity_id, filename, content, { description })),
    ],
    [
      "GET /attachments/entity/task/:",
      (_, id) => list(joan.attachments.filter((one) => one.entity_id === joan.task(id).id).map(metadata)),
    ],
    ["GET /attachments/:/metadata", (_, id) => metadata(file(id))],
    [
      "GET /attachments/:/download",
      (_, id) => ({ download_url: `${joan.quirks.downloadOrigin ?? ""}/api/v1/attachments/${file(id).id}` }),
    ],
    ["GET /attachments/:", (_, id) => file(id).content],
    [
      "DELETE /attachments/:",
      (_, id) => {
        if (file(id).locked) throw new Refusal(403, "Only its uploader may delete it");
        joan.attachments = joan.attachments.filter((one) => one.id !== id);
      },
    ],
  ].map(([route, handle]) => [new RegExp(`^${route.replaceAll(":", "([^/]+)")}$`), handle]);
}
