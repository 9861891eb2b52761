// One GitLab project on the free tier, in memory, with the traps that its documentation and source describe.
import { extractActions } from "./quick-actions.js";

export const REPO = "acme/web/shop";
export const PROJECT_ID = 77;

/** Each account's token is `token-` and its name. */
const ACCOUNTS = [
  { username: "agent", level: 30 },
  { username: "dev", level: 30 },
  { username: "reporter", level: 20 },
  { username: "guest", level: 10 },
  { username: "stranger", level: 0 },
  { username: "project_77_bot_1a2b", level: 20, bot: true },
  { username: "ci-account", level: 40, bot: true },
].map((account, index) => ({ id: index + 1, bot: false, ...account }));

export class Refused {
  constructor(
    readonly status: number,
    readonly body: object,
  ) {}
}
function refuse(status: number, message: unknown): never {
  throw new Refused(status, { message });
}

export const accountOf = (name: string) => ACCOUNTS.find(({ username }) => username === name);
const basic = ({ id, username }) => ({ id, username, name: username, state: "active" });
const names = (given = []) => [given].flat().flatMap((each: string) => each.split(",").filter(Boolean));

export function createGitLab() {
  const state = {
    paid: false,
    project: { visibility: "private", archived: false, issues_access_level: "enabled" },
    token: { scopes: ["api"], expires_at: null },
    labels: new Set<string>(),
    issues: [],
    events: [],
    /** Every saved description, oldest first. */
    versions: [],
    uploads: new Map<string, Uint8Array>(),
    /** Every quick action that has run. */
    actions: [] as string[],
  };
  let clock = Date.now();
  let noteCount = 0;
  const now = () => {
    clock += 7;
    return new Date(clock).toISOString();
  };
  const find = (iid) => state.issues[Number(iid) - 1] ?? refuse(404, "404 Not found");
  const show = ({ notes, parent, links, ...issue }) => ({
    ...issue,
    user_notes_count: notes.filter(({ system }) => !system).length,
  });
  const facts = () => ({ id: PROJECT_ID, path_with_namespace: REPO, ...state.project });

  function interpret(issue, text: string, longest: number): string {
    if (text.length > longest) refuse(400, { note: ["is too long"] });
    const { stored, actions } = extractActions(text);
    state.actions.push(...actions);
    if (actions.some((action) => /^\/close/i.test(action))) issue.state = "closed";
    return stored;
  }

  function note(issue, user, body: string, more = {}) {
    const at = now();
    const made = { id: ++noteCount, body, author: basic(user), system: false, internal: false, ...more };
    issue.notes.push(Object.assign(made, { created_at: at, updated_at: at }));
    if (Date.parse(at) - Date.parse(issue.updated_at) > 60_000) issue.updated_at = at;
    const target = { noteable_type: "Issue", noteable_iid: issue.iid };
    if (!made.system) state.events.unshift({ created_at: at, note: { ...made, ...target } });
    return made;
  }

  function update(issue, user, { title, description, state_event, labels, add_labels, remove_labels }) {
    if (title !== undefined) issue.title = title;
    if (description !== undefined) {
      issue.description = interpret(issue, description, 1_048_576) || null;
      state.versions.push({ id: issue.id, description: issue.description });
    }
    if (state_event === "close") issue.state = "closed";
    if (user.level >= 15) {
      const all = [...(labels ? names(labels) : issue.labels), ...names(add_labels)];
      issue.labels = [...new Set(all)].filter((name) => !names(remove_labels).includes(name));
      for (const name of issue.labels) state.labels.add(name);
    }
    issue.updated_at = now();
    return show(issue);
  }

  function createIssue(user, { issue_type = "issue", confidential = false, ...fields }) {
    const iid = state.issues.length + 1;
    const issue = {
      ...{ id: 9000 + iid, iid, project_id: PROJECT_ID, issue_type, confidential, state: "opened" },
      ...{
        web_url: `https://gitlab.example/${REPO}/-/issues/${iid}`,
        author: basic(user),
        created_at: now(),
      },
      ...{ description: null, labels: [], notes: [], links: [] },
    };
    state.issues.push(issue);
    note(issue, user, "changed the description", { system: true });
    return update(issue, user, fields);
  }

  function listIssues({
    state: wanted = "all",
    issue_type,
    labels,
    search = "",
    "iids[]": iids,
    updated_after,
    order_by,
    sort,
  }) {
    const key = order_by ?? "created_at";
    const holds = (issue, word) => `${issue.title} ${issue.description}`.toLowerCase().includes(word);
    return state.issues
      .filter((issue) => wanted === "all" || issue.state === wanted)
      .filter((issue) => !iids || iids.includes(String(issue.iid)))
      .filter((issue) => !issue_type || issue.issue_type === issue_type)
      .filter((issue) => names(labels).every((name) => issue.labels.includes(name)))
      .filter((issue) => !search || search.split(" ").every((word) => holds(issue, word.toLowerCase())))
      .filter((issue) => !updated_after || issue.updated_at >= updated_after)
      .sort((a, b) => (Date.parse(a[key]) - Date.parse(b[key])) * (sort === "asc" ? 1 : -1))
      .map(show);
  }

  function link(issue, { target_issue_iid, link_type }) {
    const other = find(target_issue_iid);
    if (!state.paid) refuse(403, "Blocked issues not available for current license");
    if (issue.links.some(({ iid }) => iid === other.iid)) refuse(409, "Issue(s) already assigned");
    issue.links.push({ iid: other.iid, link_type });
    other.links.push({ iid: issue.iid, link_type: "blocks" });
    return { source_issue: show(issue), target_issue: show(other), link_type };
  }

  function graphql({ query, variables }) {
    const byId = (gid: string) => state.issues.find(({ id }) => gid === `gid://gitlab/WorkItem/${id}`);
    const item = (iid) => iid && { iid: String(iid), project: { id: `gid://gitlab/Project/${PROJECT_ID}` } };
    if (query.includes("lastEditedBy")) {
      const { edited, updated_at } = state.issues
        .flatMap(({ notes }) => notes)
        .find(({ id }) => variables.id === `gid://gitlab/Note/${id}`);
      const lastEditedAt = (edited ?? updated_at).replace(/\.\d+/, "");
      return { note: { lastEditedAt, lastEditedBy: edited ? { username: "dev" } : null } };
    }
    if (query.includes("descriptionVersion")) {
      const versions = state.versions.filter(({ id }) => variables.id === `gid://gitlab/Issue/${id}`);
      const nodes = versions.map((descriptionVersion) => ({ systemNoteMetadata: { descriptionVersion } }));
      return {
        issue: { notes: { nodes: [...nodes, { systemNoteMetadata: { descriptionVersion: null } }] } },
      };
    }
    const issue = byId(variables.id);
    if (query.includes("workItemUpdate")) {
      const parent = byId(variables.parentId);
      const fits = issue.issue_type === "task" && (issue.confidential || !parent.confidential);
      if (fits) issue.parent = parent.iid;
      return { workItemUpdate: { errors: fits ? [] : ["cannot be added"] } };
    }
    const nodes = state.issues.filter(({ parent }) => parent === issue.iid).map(({ iid }) => item(iid));
    return { workItem: { widgets: [{}, { parent: item(issue.parent) ?? null, children: { nodes } }] } };
  }

  const userOf = (id) => ACCOUNTS.find((each) => each.id === Number(id)) ?? refuse(404, "404 User Not Found");
  const profile = (user) => ({ ...basic(user), bot: user.bot });
  const ISSUE = "/projects/{id}/issues/{issue_iid}";

  /** By method and the path as GitLab's API description spells it. */
  const routes = {
    "GET /user": ({ user }) => profile(user),
    "GET /users": ({ query }) => ACCOUNTS.filter(({ username }) => username === query.username).map(basic),
    "GET /projects/{id}/search": ({ query }) =>
      state.events.map(({ note }) => note).filter(({ body }) => body.includes(query.search)),
    "GET /users/{user_id}": ({ user_id }) => profile(userOf(user_id)),
    "GET /personal_access_tokens/self": () => state.token,
    "GET /projects": () => [{ id: PROJECT_ID, path_with_namespace: REPO }],
    "GET /projects/{id}": facts,
    "GET /projects/{id}/uploads/{secret}/{filename}": ({ filename }) => state.uploads.get(filename),
    "GET /projects/{id}/events": () => state.events,
    "GET /projects/{id}/labels": () => [...state.labels].map((name) => ({ name })),
    "POST /projects/{id}/labels": ({ body: { name, color } }) => {
      if (!/^#[\da-f]{6}$/.test(color)) refuse(400, { color: ["must be a valid color code"] });
      if (state.labels.has(name)) refuse(409, "Label already exists");
      state.labels.add(name);
      return { name };
    },
    "GET /projects/{id}/members/all/{user_id}": ({ user_id }) => {
      const user = userOf(user_id);
      return { ...basic(user), access_level: user.level || refuse(404, "404 Not found") };
    },
    "GET /projects/{id}/issues": ({ query }) => listIssues(query),
    "POST /projects/{id}/issues": ({ user, body }) => createIssue(user, body),
    [`GET ${ISSUE}`]: ({ issue_iid }) => show(find(issue_iid)),
    [`PUT ${ISSUE}`]: ({ issue_iid, user, body }) => update(find(issue_iid), user, body),
    [`GET ${ISSUE}/links`]: ({ issue_iid }) =>
      find(issue_iid).links.map(({ iid, link_type }) => ({ ...show(find(iid)), link_type })),
    [`POST ${ISSUE}/links`]: ({ issue_iid, body }) => link(find(issue_iid), body),
    // System notes come along, as from a server that ignores `activity_filter`.
    [`GET ${ISSUE}/notes`]: ({ issue_iid, query }) =>
      query.sort === "asc" ? find(issue_iid).notes : find(issue_iid).notes.toReversed(),
    [`POST ${ISSUE}/notes`]: ({ issue_iid, user, body }) => {
      const issue = find(issue_iid);
      const text = interpret(issue, body.body, 1_000_000);
      if (!text) throw new Refused(202, { commands_changes: {} });
      return note(issue, user, text);
    },
  };

  return {
    state,
    routes,
    graphql,
    issue: find,
    now,
    edit: (id: string, description: string) => update(find(id), accountOf("dev"), { description }),
    /** Stores a file, and returns a link to it. */
    upload({ name, bytes }) {
      state.uploads.set(name, bytes);
      return `[${name}](/uploads/${"a".repeat(32)}/${name})`;
    },
    wait(ms: number) {
      clock += ms;
    },
    addIssue: (fields = {}, by = "dev") =>
      String(createIssue(accountOf(by), { title: "Export", ...fields }).iid),
    comment: (id: string, body: string, by = "dev", more = {}) => note(find(id), accountOf(by), body, more),
  };
}
