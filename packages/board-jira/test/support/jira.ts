// A project of Jira Cloud in memory. It refuses what Jira is documented or reported to refuse.
import { isValidAdf } from "./schemas.js";

export const account = (accountId, accountType = "atlassian") => ({
  accountId,
  accountType,
  displayName: accountId,
});
export const paragraph = (...content) => ({
  type: "paragraph",
  content: content.map((text) => (typeof text === "string" ? { type: "text", text } : text)),
});
export const doc = (...content) => ({ type: "doc", version: 1, content });
export const field = (name, more = {}) => ({
  name,
  key: name,
  required: true,
  operations: ["set"],
  schema: { type: "string" },
  ...more,
});

const STATUSES = [
  ["1", "To Do", "new"],
  ["2", "Analyse", "indeterminate"],
  ["3", "Development", "indeterminate"],
  ["4", "Done", "done"],
].map(([id, name, key]) => ({ id, name, statusCategory: { key } }));
const TYPES = [
  { id: "10", name: "Epic", subtask: false, hierarchyLevel: 1 },
  { id: "13", name: "Bug", subtask: false, hierarchyLevel: 0 },
  { id: "11", name: "Task", subtask: false, hierarchyLevel: 0 },
  { id: "12", name: "Sub-task", subtask: true, hierarchyLevel: -1 },
];
const GERMAN = { Bug: "Fehler", Task: "Aufgabe", "Sub-task": "Unteraufgabe" };
const PRIORITIES = ["Highest", "High", "Medium", "Low"].map((name, at) => ({ id: `${at + 1}`, name }));
const BLOCKS = { id: "7", name: "Blocks", inward: "is blocked by", outward: "blocks" };
const RESOLUTION = field("Resolution", {
  allowedValues: [
    { id: "2", name: "Won't Do" },
    { id: "1", name: "Done" },
  ],
});

export class Refusal extends Error {
  constructor(status, message, errors = {}) {
    super(message);
    Object.assign(this, { status, errors });
  }
}

function checkDocument(document) {
  if (JSON.stringify(document).length > 32_767) throw new Refusal(400, "CONTENT_LIMIT_EXCEEDED");
  if (!isValidAdf(document)) throw new Refusal(400, "INVALID_INPUT");
}

/** Enough of wiki markup for plain paragraphs. */
const wikiOf = (node) =>
  node?.text ?? (node?.content ?? []).map(wikiOf).join(node?.type === "doc" ? "\n\n" : "");

export function fakeJira({ service = false } = {}) {
  let [clock, serial] = [0, 10_000];
  const now = () => {
    clock = Math.max(clock + 1, Date.now());
    return new Date(clock + 7_200_000).toISOString().replace("Z", "+0200");
  };
  const project = {
    id: "100",
    key: "SHOP",
    name: "Web shop",
    projectTypeKey: service ? "service_desk" : "software",
  };
  const files = new Map();
  const jira = {
    issues: [],
    /** While it is set, search answers from this copy, but for the issues that it is asked to reconcile. */
    index: undefined,
    /** As `from>to`, by status id. */
    missingTransitions: [],
    /** The fields of the transition to a status, by its id. */
    screens: { 4: { resolution: RESOLUTION } },
    createScreen: {
      description: field("Description", { required: false }),
      labels: field("Labels", { required: false }),
      priority: field("Priority", { required: false, allowedValues: PRIORITIES }),
    },
    customFields: [],
    /** The accounts that can comment, but can neither edit nor be assigned an issue. */
    readers: [],
    /** The searches for users that the agents' account may make. */
    userSearches: ["permission", "assignable"],
    deniedPermissions: [],
    freezeIndex() {
      jira.index = structuredClone(jira.issues);
    },
    add({ summary = "Export invoices", issuetype = { id: "11" }, ...fields } = {}, properties = []) {
      const created = now();
      const issue = {
        id: `${++serial}`,
        key: `SHOP-${jira.issues.length + 1}`,
        properties: Object.fromEntries(properties.map(({ key, value }) => [key, value])),
        comments: [],
        blockers: [],
        history: [],
        fields: {
          summary,
          issuetype: TYPES.find(({ id }) => id === issuetype.id),
          description: null,
          labels: [],
          attachment: [],
          priority: null,
          security: null,
          status: STATUSES[0],
          reporter: account("agent"),
          created,
          updated: created,
          ...fields,
        },
      };
      jira.issues.push(issue);
      return issue;
    },
    comment(id, body, more = {}) {
      const issue = find(id);
      const created = now();
      const comment = {
        id: `${++serial}`,
        author: account("ann"),
        created,
        updated: created,
        jsdPublic: true,
        ...more,
      };
      issue.comments.push({ ...comment, body: typeof body === "string" ? doc(paragraph(body)) : body });
      issue.fields.updated = created;
      return issue.comments.at(-1);
    },
    set(id, fields) {
      const issue = find(id);
      if ("description" in fields) {
        const fromString = wikiOf(issue.fields.description);
        issue.history.push({
          items: [
            {
              field: "description",
              fieldId: "description",
              fromString,
              toString: wikiOf(fields.description),
            },
          ],
        });
      }
      Object.assign(issue.fields, fields, { updated: now() });
    },
    attach(id, { name, bytes = Buffer.from(name) }, author = account("ann")) {
      const file = { id: `${++serial}`, filename: name, created: now(), author };
      files.set(file.id, bytes);
      find(id).fields.attachment.push(file);
      return file;
    },
    find,
    status: (name) => STATUSES.find((status) => status.name === name),
  };

  function find(id) {
    const issue = jira.issues.find((each) => each.id === id || each.key === id.toUpperCase());
    if (!issue) throw new Refusal(404, "Issue does not exist or you do not have permission to see it.");
    return issue;
  }
  const ref = ({ id, key }) => ({ id, key });

  function show(issue, fields = [], properties = []) {
    const { comments, blockers } = issue;
    const isBelow = (other) => other.fields.parent?.id === issue.id && other.fields.issuetype.subtask;
    const computed = {
      status: () => ({ ...issue.fields.status, name: `Übersetzt ${issue.fields.status.id}` }),
      comment: () => ({
        comments: comments.slice(0, 20),
        total: comments.length,
        startAt: 0,
        maxResults: 20,
      }),
      parent: () => issue.fields.parent && ref(find(issue.fields.parent.id)),
      subtasks: () => jira.issues.filter(isBelow).map(ref),
      issuelinks: () => [
        ...blockers.map((id) => ({ type: BLOCKS, inwardIssue: ref(find(id)) })),
        ...jira.issues.flatMap((other) =>
          other.blockers.includes(issue.id) ? { type: BLOCKS, outwardIssue: ref(other) } : [],
        ),
      ],
    };
    return {
      ...ref(issue),
      fields: Object.fromEntries(fields.map((name) => [name, computed[name]?.() ?? issue.fields[name]])),
      ...(properties.length > 0 && { properties: issue.properties }),
    };
  }

  const CLAUSES = [
    [/^project = "(\w+)"$/, ({ key }, wanted) => key.startsWith(`${wanted}-`)],
    [/^statusCategory = Done$/, ({ fields }) => fields.status.statusCategory.key === "done"],
    [/^statusCategory != Done$/, ({ fields }) => fields.status.statusCategory.key !== "done"],
    [/^status (?:in|=) \(?([\d, ]+)\)?$/, ({ fields }, ids) => ids.split(", ").includes(fields.status.id)],
    [/^labels = (".*")$/, ({ fields }, label) => fields.labels.includes(JSON.parse(label))],
    [/^updated >= (\d+)$/, ({ fields }, time) => Date.parse(fields.updated) >= Number(time)],
    [/^parent = (\d+)$/, ({ fields }, id) => fields.parent?.id === id],
    [
      /^\((text ~ "[\p{L}\d]+"(?: OR text ~ "[\p{L}\d]+")*)\)$/u,
      ({ fields, comments }, terms) =>
        terms.match(/(?<=")[\p{L}\d]+(?=")/gu).some((term) =>
          JSON.stringify([fields.summary, fields.description, comments.map(({ body }) => body)])
            .toLowerCase()
            .includes(term),
        ),
    ],
  ];

  function search({ jql, fields, properties, maxResults = 50, nextPageToken = "0", reconcileIssues = [] }) {
    if (reconcileIssues.length > 50) throw new Refusal(400, "At most 50 issues can be reconciled.");
    const [where, order] = jql.split(" ORDER BY ");
    const tests = where.split(" AND ").map((clause) => {
      const [pattern, holds] = CLAUSES.find(([each]) => each.test(clause)) ?? [];
      if (!pattern) throw new Refusal(400, `Error in the JQL Query: ${clause}`);
      return (issue) => holds(issue, pattern.exec(clause)[1]);
    });
    const indexed = (issue, at) =>
      !jira.index || reconcileIssues.includes(Number(issue.id)) ? issue : (jira.index[at] ?? []);
    const found = jira.issues.flatMap(indexed).filter((issue) => tests.every((holds) => holds(issue)));
    if (order === "key DESC") found.reverse();
    if (order === "updated DESC")
      found.sort((a, b) => Date.parse(b.fields.updated) - Date.parse(a.fields.updated));
    // Pages can be shorter than was asked for.
    const [start, end] = [Number(nextPageToken), Number(nextPageToken) + Math.min(maxResults, 25)];
    const issues = found.slice(start, end).map((issue) => show(issue, fields, properties));
    return { issues, isLast: end >= found.length, ...(end < found.length && { nextPageToken: `${end}` }) };
  }

  const transitionsOf = ({ fields }) =>
    STATUSES.filter(({ id }) => !jira.missingTransitions.includes(`${fields.status.id}>${id}`)).map((to) => ({
      id: `9${to.id}`,
      name: `Go to ${to.name}`,
      to,
      isGlobal: jira.missingTransitions.length === 0,
      fields: jira.screens[to.id] ?? {},
    }));

  function checkFields(fields, screen = {}, stored = {}) {
    for (const [id, { required, name }] of Object.entries(screen)) {
      if (required && !fields[id] && !stored[id])
        throw new Refusal(400, "", { [id]: `${name} is required.` });
    }
    if (fields.description) checkDocument(fields.description);
    if (/\n|^$/.test(fields.summary ?? "x"))
      throw new Refusal(400, "", { summary: "The summary is invalid." });
    if (fields.labels?.some((label) => /\s/.test(label)))
      throw new Refusal(400, "", { labels: "No spaces." });
  }

  const page = (name, items, { startAt = 0 }) => ({
    [name]: items.slice(Number(startAt), Number(startAt) + 25),
    startAt: Number(startAt),
    total: items.length,
  });

  const userSearch =
    (name) =>
    ({ query: { accountId, query } }) => {
      if (!jira.userSearches.includes(name))
        throw new Refusal(name === "permission" ? 403 : 401, "Not allowed.");
      if (query) return [200, [{ ...account("ann"), emailAddress: "ann@example.com" }]];
      return [200, jira.readers.includes(accountId) ? [] : [account(accountId)]];
    };

  /** Each gives a reply, or a status and a reply. */
  jira.routes = {
    "GET /myself": () => account("agent"),
    "GET /user"({ query: { accountId } }) {
      if (!["agent", "ann"].includes(accountId)) throw new Refusal(404, "No such user.");
      return account(accountId);
    },
    "GET /user/permission/search": userSearch("permission"),
    "GET /user/assignable/search": userSearch("assignable"),
    "GET /field": () => [200, jira.customFields.map((each) => ({ custom: true, ...each }))],
    "GET /attachment/content/:id": ({ id, query }) =>
      query.redirect === "false"
        ? [200, files.get(id)]
        : [303, undefined, { location: "https://media.invalid/" }],
    "GET /project/search": () => ({
      values: [project, { id: "101", key: "OPS", name: "Operations" }],
      isLast: true,
    }),
    "GET /project/SHOP": () => project,
    "GET /project/SHOP/statuses": () => [
      200,
      TYPES.map(({ id, name, subtask }) => ({ id, name, subtask, self: "", statuses: STATUSES })),
    ],
    "GET /mypermissions": ({ query }) => ({
      permissions: Object.fromEntries(
        query.permissions
          .split(",")
          .map((key) => [key, { havePermission: !jira.deniedPermissions.includes(key) }]),
      ),
    }),
    "POST /search/jql": ({ body }) => search(body),
    "GET /issue/createmeta/SHOP/issuetypes": ({ query, isEnglish }) =>
      page(
        "issueTypes",
        TYPES.map((type) => ({ ...type, name: (!isEnglish && GERMAN[type.name]) || type.name })),
        query,
      ),
    "GET /issue/createmeta/SHOP/issuetypes/:id": ({ query }) =>
      page(
        "fields",
        Object.entries(jira.createScreen).map(([fieldId, each]) => ({ fieldId, ...each })),
        query,
      ),
    "POST /issue"({ body: { fields, properties } }) {
      const allowed = ["project", "issuetype", "summary", "parent", ...Object.keys(jira.createScreen)];
      const offScreen = Object.keys(fields).find((name) => !allowed.includes(name));
      if (offScreen)
        throw new Refusal(400, "", { [offScreen]: "It is not on the appropriate screen, or unknown." });
      checkFields(fields, jira.createScreen);
      const level = TYPES.find(({ id }) => id === fields.issuetype.id).hierarchyLevel;
      if (fields.parent ? find(fields.parent.id).fields.issuetype.hierarchyLevel !== level + 1 : level < 0) {
        throw new Refusal(400, "", { parent: "The parent is not of the level above." });
      }
      const priority = PRIORITIES.find(({ id }) => id === fields.priority?.id) ?? null;
      return [201, ref(jira.add({ ...fields, priority }, properties))];
    },
    "GET /issue/:id": ({ id, query }) => ({
      ...show(find(id), query.fields?.split(","), query.properties?.split(",")),
      ...(query.expand === "changelog" && { changelog: { total: find(id).history.length } }),
    }),
    "GET /issue/:id/changelog": ({ id, query }) => page("values", find(id).history, query),
    "PUT /rest/api/2/issue/:id"({ id, body: { fields } }) {
      jira.set(id, { description: doc(...fields.description.split("\n\n").map((text) => paragraph(text))) });
      return [204];
    },
    "PUT /issue/:id"({ id, body: { fields = {}, update = {} } }) {
      const labels = new Set(find(id).fields.labels);
      for (const { add, remove } of update.labels ?? []) add ? labels.add(add) : labels.delete(remove);
      checkFields({ labels: [...labels], ...fields });
      jira.set(id, { labels: [...labels], ...fields });
      return [204];
    },
    "GET /issue/:id/editmeta": () => ({ fields: { priority: jira.createScreen.priority } }),
    "GET /issue/:id/transitions": ({ id }) => ({ transitions: transitionsOf(find(id)) }),
    "POST /issue/:id/transitions"({ id, body: { transition, fields = {} } }) {
      const chosen = transitionsOf(find(id)).find((each) => each.id === transition.id);
      if (!chosen || Object.keys(fields).some((name) => !chosen.fields[name]))
        throw new Refusal(400, "Not valid.");
      checkFields(fields, chosen.fields, find(id).fields);
      jira.set(id, { ...fields, status: chosen.to });
      return [204];
    },
    "GET /issue/:id/comment": ({ id, query }) => page("comments", find(id).comments, query),
    "POST /issue/:id/comment"({ id, body: { body, properties = [] } }) {
      checkDocument(body);
      const isInternal = properties.some(({ key, value }) => key === "sd.public.comment" && value.internal);
      return [201, jira.comment(id, body, { author: account("agent"), jsdPublic: !isInternal })];
    },
    "GET /issueLinkType": () => ({
      issueLinkTypes: [{ id: "6", name: "Relates", outward: "relates to" }, BLOCKS],
    }),
    "POST /issueLink"({ body: { inwardIssue, outwardIssue } }) {
      const blocked = find(outwardIssue.id);
      blocked.blockers = [...new Set([...blocked.blockers, find(inwardIssue.id).id])];
      return [201];
    },
  };
  return jira;
}
