// Stands in for joan-mcp: an MCP server on stdio that calls Joan's REST API and prints prose, failures included.
// Switches: STAND_IN_LOGIN (a stored login's token), STAND_IN_LACKS (a tool to leave out), and STAND_IN_LOG (a file
// that gets a line at each start). An answer of 598 from Joan makes it hang, and 599 makes it die.
import { appendFileSync } from "node:fs";
import { createInterface } from "node:readline";

const { env } = process;
const base = env.JOAN_API_URL ?? "";
if (!base.startsWith("http://127.0.0.1:")) throw new Error("The mock only talks to loopback");
if (env.STAND_IN_LOG) {
  const start = { pid: process.pid, args: process.argv.slice(2), cwd: process.cwd(), env };
  appendFileSync(env.STAND_IN_LOG, `${JSON.stringify(start)}\n`);
}
const token = env.JOAN_AUTH_TOKEN ?? env.STAND_IN_LOGIN;
const timeoutMs = Number(env.JOAN_MCP_TIMEOUT_MS ?? 10_000);

async function api(method, path, body) {
  const isForm = body instanceof FormData;
  const response = await fetch(base + path, {
    method,
    headers: { authorization: `Bearer ${token}`, ...(!isForm && { "content-type": "application/json" }) },
    body: isForm ? body : JSON.stringify(body),
    signal: AbortSignal.timeout(timeoutMs),
  }).catch((error) => {
    if (error.name !== "TimeoutError") throw error;
    throw Object.assign(new Error(`Request to ${base}${path} timed out`), { status: "timeout" });
  });
  if (response.status === 598) await new Promise(() => {});
  if (response.status === 599) {
    console.error(`Error: out of memory while using ${token}`);
    process.exit(1);
  }
  if (response.ok) return response.status === 204 ? undefined : response.json();
  const { error = "API request failed" } = await response.json().catch(() => ({}));
  throw Object.assign(new Error(error), { status: response.status });
}

const failureText = ({ status, message }) =>
  ({
    401: 'Authentication failed. Please run "joan-mcp login" first.',
    403: `Access denied: ${message}`,
    404: `Resource not found: ${message}`,
    422: `Validation error: ${message}`,
    429: "Rate limit exceeded.",
    timeout: `Request timeout: no reply within ${timeoutMs}ms.`,
  })[status] ?? (status ? `API Error (${status}): ${message}` : `Error: ${message}`);

/** An envelope prints as an empty list, as it does in the real server. */
async function rows(path, { head, none, row, gap = "\n", sort = () => 0 }) {
  const items = await api("GET", path);
  if (!Array.isArray(items) || items.length === 0) return none;
  return `${head(items.length)}:\n\n${items.sort(sort).map(row).join(gap)}`;
}

const json = async (path) => JSON.stringify(await api("GET", path), null, 2);
const named = ({ name, id }) => `- ${name} (ID: ${id})`;
const tagRow = (tag) => `${named(tag)} [${tag.color}]`;
const stored = (status) => ({ todo: "pending", done: "completed" })[status] ?? status;
const taskTags = (args) => `/projects/${args.project_id}/tasks/${args.task_id}/tags`;

function taskBody({ task_id: _, sync_column = true, priority, status, ...fields }) {
  const number = priority && ["none", "low", "medium", "high"].indexOf(priority);
  return { ...fields, priority: number, status: sync_column ? "guessed" : stored(status) };
}

const tools = {
  list_projects: () =>
    rows("/projects", {
      head: (n) => `Found ${n} project(s)`,
      none: "No projects found.",
      row: (p) => `${named(p)} [${p.status}]${p.description ? `\n  ${p.description}` : ""}`,
    }),
  get_project: ({ project_id }) => json(`/projects/${project_id}`),
  get_task: ({ task_id }) => json(`/tasks/${task_id}/with-subtasks`),
  get_actionable_tasks: ({ project_id }) => json(`/projects/${project_id}/actionable-tasks`),
  list_columns: ({ project_id }) =>
    rows(`/projects/${project_id}/columns`, {
      head: (n) => `Found ${n} column(s)`,
      none: "No columns found.",
      row: (c) =>
        `${named(c)}${c.is_default ? " [default]" : ""}${c.wip_limit ? ` [WIP: ${c.wip_limit}]` : ""}`,
      sort: (a, b) => a.position - b.position,
    }),
  async create_column({ project_id, ...body }) {
    const { name, id, position } = await api("POST", `/projects/${project_id}/columns`, body);
    return `Created column "${name}" (ID: ${id}) at position ${position}`;
  },
  list_tasks({ project_id, status, limit }) {
    const query = new URLSearchParams({ ...(status && { status: stored(status) }), ...(limit && { limit }) });
    return rows(`/projects/${project_id}/tasks?${query}`, {
      head: (n) => `Found ${n} task(s)`,
      none: `No tasks found for project ${project_id}.`,
      row: (t) => `- ${t.task_number ? `#${t.task_number} ` : ""}${t.title} (ID: ${t.id}) [${t.status}]`,
    });
  },
  async create_task(args) {
    const { title, id, task_number } = await api("POST", "/tasks", taskBody(args));
    return `Created task "${title}" (ID: ${id}) #${task_number}`;
  },
  async update_task(args) {
    const { title, id } = await api("PATCH", `/tasks/${args.task_id}`, taskBody(args));
    return `Updated task "${title}" (ID: ${id})`;
  },
  list_project_tags: ({ project_id }) =>
    rows(`/projects/${project_id}/tags`, {
      head: (n) => `Found ${n} tag(s) for project ${project_id}`,
      none: `No tags found for project ${project_id}.`,
      row: tagRow,
    }),
  async create_project_tag({ project_id, ...body }) {
    const { name, id, color } = await api("POST", `/projects/${project_id}/tags`, body);
    return `Created tag "${name}" (ID: ${id}) with color ${color}`;
  },
  get_task_tags: (args) =>
    rows(taskTags(args), {
      head: (n) => `Task ${args.task_id} has ${n} tag(s)`,
      none: `No tags assigned to task ${args.task_id}.`,
      row: tagRow,
    }),
  async add_tag_to_task(args) {
    await api("POST", `${taskTags(args)}/${args.tag_id}`);
    return `Added tag ${args.tag_id} to task ${args.task_id}`;
  },
  async remove_tag_from_task(args) {
    await api("DELETE", `${taskTags(args)}/${args.tag_id}`);
    return `Removed tag ${args.tag_id} from task ${args.task_id}`;
  },
  list_task_comments: ({ task_id }) =>
    rows(`/tasks/${task_id}/comments`, {
      head: (n) => `Found ${n} comment(s)`,
      none: `No comments found for task ${task_id}.`,
      row: (c) =>
        `- [${c.id}] **${c.user_name ?? "Unknown"}** (${new Date(c.created_at).toLocaleString()}):\n  "${c.content}"`,
      gap: "\n\n",
    }),
  async create_task_comment({ task_id, content }) {
    const { id } = await api("POST", `/tasks/${task_id}/comments`, { content });
    return `Comment added to task ${task_id}.\nComment ID: ${id}`;
  },
  async upload_attachment({ file_base64, filename, ...metadata }) {
    const form = new FormData();
    form.set("file", new Blob([Buffer.from(file_base64, "base64")]), filename);
    form.set("metadata", JSON.stringify(metadata));
    const { id } = await api("POST", "/attachments/upload", form);
    return `Uploaded "${filename}" (ID: ${id})\n  File: ${filename}\n  Attached to: task (${metadata.entity_id})`;
  },
  list_attachments: ({ entity_id }) =>
    rows(`/attachments/entity/task/${entity_id}`, {
      head: () => `Attachments for task ${entity_id}`,
      none: `No attachments found for task ${entity_id}`,
      row: (a) => `- ${a.display_name} (ID: ${a.id})\n  File: ${a.filename} | Size: 1.0 KB | Type: document`,
      gap: "\n\n",
    }),
  async get_attachment({ attachment_id }) {
    const a = await api("GET", `/attachments/${attachment_id}/metadata`);
    return `Attachment: ${a.display_name}\nID: ${a.id}\nFilename: ${a.filename}\nAttached to: task (${a.entity_id})\nUploaded: ${a.uploaded_at}`;
  },
  async delete_attachment({ attachment_id }) {
    await api("DELETE", `/attachments/${attachment_id}`);
    return `Attachment ${attachment_id} deleted`;
  },
};
delete tools[env.STAND_IN_LACKS];

const isInvalid = ([key, value]) =>
  (key.endsWith("_id") && !/^[0-9a-f-]{36}$/.test(value)) ||
  (key === "limit" && value > 100) ||
  (key === "content" && (value === "" || value.length > 10_000));

let isLoggedIn = false;

async function callTool({ name, arguments: args }) {
  const reply = (text, rest) => ({ content: [{ type: "text", text }], ...rest });
  if (!tools[name] || Object.entries(args).some(isInvalid)) {
    return reply(`MCP error -32602: Invalid arguments for tool ${name}`, { isError: true });
  }
  try {
    if (!isLoggedIn) await api("GET", "/auth/me");
    isLoggedIn = true;
  } catch ({ message }) {
    return reply(`Error: Authentication failed: ${message}. Run "joan-mcp login" or check JOAN_AUTH_TOKEN.`);
  }
  return reply(await tools[name](args).catch(failureText));
}

const methods = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: "joan-mcp", version: "2.2.0" },
  }),
  "tools/list": () => ({
    tools: Object.keys(tools).map((name) => ({ name, inputSchema: { type: "object" } })),
  }),
  "tools/call": callTool,
};

createInterface({ input: process.stdin })
  .on("line", async (line) => {
    const { id, method, params } = JSON.parse(line);
    if (id !== undefined)
      console.log(JSON.stringify({ jsonrpc: "2.0", id, result: await methods[method](params) }));
  })
  .on("close", () => process.exit());
