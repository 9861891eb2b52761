import { randomUUID } from "node:crypto";
import { GraphQLError } from "graphql";
import { rewrite } from "./markdown.js";

const UUID_V4 = /^[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}$/;

function refuse(message: string): never {
  throw new GraphQLError(message, {
    extensions: { code: "INPUT_ERROR", type: "invalid input", statusCode: 400 },
  });
}

const byId = (list, id, type) =>
  list.find((each) => each.id === id || each.identifier === id) ?? refuse(`Entity not found: ${type}`);

function matches(value, filter): boolean {
  return Object.entries(filter ?? {}).every(([key, wanted]) => {
    if (key === "or") return wanted.some((each) => matches(value, each));
    if (key === "some") return value.some((each) => matches(each, wanted));
    if (key === "null") return (value == null) === wanted;
    if (key === "gte") return value >= wanted;
    if (key === "eq") return value === wanted;
    if (key === "eqIgnoreCase") return value?.toLowerCase() === wanted.toLowerCase();
    if (key === "in" || key === "nin") return wanted.includes(value) === (key === "in");
    return matches(value?.[key], wanted);
  });
}

/** Any list field is a connection: filtered, newest first, and cut into pages. */
export function connection(list, { filter, first = 50, after, orderBy, includeArchived }) {
  if (first > 250) refuse("Argument Validation Error: first must not be greater than 250");
  const found = list
    .filter((each) => (includeArchived || !each.archivedAt) && matches(each, filter))
    .reverse();
  if (orderBy) found.sort((a, b) => b[orderBy].localeCompare(a[orderBy]));
  const start = found.findIndex(({ id }) => id === after) + 1;
  const nodes = found.slice(start, start + first);
  return { nodes, pageInfo: { hasNextPage: start + first < found.length, endCursor: nodes.at(-1)?.id } };
}

/** A Linear workspace with the teams ENG and OPS. Tests act as people by changing its records. */
export function createWorkspace() {
  const teams = [];
  const labels = [];
  const issues = [];
  const takenIds = new Set<string>();

  let lastTime = 0;
  function now() {
    lastTime = Math.max(lastTime + 1, Date.now());
    return new Date(lastTime).toISOString();
  }

  /** An id stays taken after its entity is deleted. */
  function claim(id = randomUUID(), type = "") {
    if (!UUID_V4.test(id)) refuse("Argument Validation Error: id must be a UUID");
    if (takenIds.has(id)) refuse(`conflict on insert of ${type}`);
    takenIds.add(id);
    return id;
  }

  function push(list, fields) {
    list.push({ id: randomUUID(), ...fields });
    return list.at(-1);
  }

  function addTeam(key, name) {
    const team = push(teams, { key, name, states: [], projects: [] });
    const states = {
      Backlog: "backlog",
      Todo: "unstarted",
      "In Progress": "started",
      Done: "completed",
      Canceled: "canceled",
    };
    for (const [position, [state, type]] of Object.entries(states).entries())
      push(team.states, { name: state, type, position });
    return team;
  }
  const eng = addTeam("ENG", "Engineering");
  const ops = addTeam("OPS", "Operations");

  const account = (name, app = false) => ({
    id: randomUUID(),
    name,
    email: `${name}@example.com`,
    app,
    guest: false,
    url: `https://linear.app/acme/profiles/${name}`,
    isMentionable: true,
  });
  const users = { owner: account("owner"), reviewer: account("reviewer"), app: account("app", true) };

  const state = (name, team = eng) => team.states.find((each) => each.name === name);
  const addLabel = (name, fields = {}) => push(labels, { name, isGroup: false, team: eng, ...fields });
  const addProject = (name, team = eng) => push(team.projects, { name });

  function addIssue({ team = eng, description = null, ...fields } = {}) {
    const identifier = `${team.key}-${issues.length + 1}`;
    const createdAt = now();
    const issue = push(issues, {
      ...{
        identifier,
        url: `https://linear.example/issue/${identifier}`,
        title: "A task",
        priority: 0,
        team,
      },
      ...{
        description: description ? rewrite(description) : null,
        state: state("Todo", team),
        createdAt,
        updatedAt: createdAt,
        children: () => issues.filter(({ parent }) => parent === issue),
      },
      ...{ labels: [], comments: [], documents: [], inverseRelations: [], history: [], ...fields },
    });
    return issue;
  }

  function addComment(issue, body, fields = { user: users.reviewer }) {
    const createdAt = now();
    return push(issue.comments, { issue, body: rewrite(body), createdAt, updatedAt: createdAt, ...fields });
  }

  function editComment(comment, body) {
    const editedAt = now();
    Object.assign(comment, { body: rewrite(body), editedAt, updatedAt: editedAt });
  }

  /** On an issue with `mergesHistory`, the edit is added to the newest entry of the history. */
  function editDescription(issue, description, user) {
    issue.description = rewrite(description) || null;
    const entry =
      (issue.mergesHistory && issue.history.at(-1)) || push(issue.history, { descriptionUpdatedBy: [] });
    entry.descriptionUpdatedBy = [...new Set([...entry.descriptionUpdatedBy, user])];
    entry.updatedAt = now();
  }

  function withLabels(current, ids = []) {
    const all = [...new Set([...current, ...ids.map((id) => byId(labels, id, "IssueLabel"))])];
    if (all.some((label) => label.isGroup)) refuse("labelIds contain parent labels");
    const groups = all.flatMap((label) => label.parent ?? []);
    if (new Set(groups).size < groups.length) refuse("labelIds not exclusive child labels");
    return all;
  }

  const mutations = {
    workflowStateCreate({ input: { teamId, ...fields } }) {
      const team = byId(teams, teamId, "Team");
      if (state(fields.name, team)) refuse("Duplicate workflow state");
      push(team.states, fields);
    },
    issueLabelCreate({ input: { teamId, name } }) {
      const team = byId(teams, teamId, "Team");
      if (name.length > 80) refuse("Argument Validation Error: name must be at most 80 characters");
      const rivals = labels.filter((label) => !label.team || label.team === team);
      if (rivals.some((label) => label.name.toLowerCase() === name.toLowerCase()))
        refuse("duplicate label name");
      addLabel(name, { team });
    },
    issueCreate({ input: { id, teamId, projectId, parentId, stateId, labelIds, ...fields } }, { viewer }) {
      const team = byId(teams, teamId, "Team");
      const issue = addIssue({
        ...fields,
        id: claim(id, "Issue"),
        creator: viewer,
        parent: parentId && byId(issues, parentId, "Issue"),
        team,
        project: projectId && byId(team.projects, projectId, "Project"),
        state: stateId ? byId(team.states, stateId, "WorkflowState") : state("Backlog", team),
        labels: withLabels([], labelIds),
      });
      return { issue };
    },
    issueUpdate(
      { id, input: { title, description, stateId, parentId, priority, addedLabelIds, removedLabelIds = [] } },
      { viewer },
    ) {
      const issue = byId(issues, id, "Issue");
      if (removedLabelIds.some((each) => !issue.labels.some((label) => label.id === each)))
        refuse("Label not on issue");
      issue.labels = withLabels(
        issue.labels.filter((label) => !removedLabelIds.includes(label.id)),
        addedLabelIds,
      );
      if (stateId) issue.state = byId(issue.team.states, stateId, "WorkflowState");
      if (parentId) issue.parent = byId(issues, parentId, "Issue");
      issue.updatedAt = now();
      if (title !== undefined) issue.title = title;
      if (priority !== undefined) issue.priority = priority;
      if (description !== undefined) editDescription(issue, description, viewer);
      return { issue };
    },
    issueRelationCreate({ input: { type, issueId, relatedIssueId } }) {
      push(byId(issues, relatedIssueId, "Issue").inverseRelations, {
        type,
        issue: byId(issues, issueId, "Issue"),
      });
    },
    commentCreate({ input: { id, issueId, body } }, { viewer }) {
      return {
        comment: addComment(byId(issues, issueId, "Issue"), body, { id: claim(id, "Comment"), user: viewer }),
      };
    },
    documentCreate({ input: { id, issueId, title, content } }) {
      const issue = byId(issues, issueId, "Issue");
      const url = `https://linear.example/document/${id}`;
      return {
        document: push(issue.documents, {
          issue,
          id: claim(id, "Document"),
          title,
          url,
          content: rewrite(content),
          updatedAt: now(),
        }),
      };
    },
    documentUpdate({ id, input: { content } }) {
      const document = byId(
        issues.flatMap((issue) => issue.documents),
        id,
        "Document",
      );
      if (content) Object.assign(document, { content: rewrite(content), updatedAt: now() });
    },
  };

  const root = {
    teams,
    issues,
    issueLabels: labels,
    users: Object.values(users),
    comments: () => issues.flatMap((issue) => issue.comments),
    documents: () => issues.flatMap((issue) => issue.documents),
    searchIssues: ({ term, includeComments }) =>
      issues.filter(({ title, description, comments }) => {
        const text = [title, description, ...(includeComments ? comments.map(({ body }) => body) : [])].join(
          " ",
        );
        return term.split(" ").some((word) => text.includes(word));
      }),
    viewer: (_, { viewer }) => viewer,
    issue: ({ id }) => byId(issues, id, "Issue"),
    ...Object.fromEntries(
      Object.entries(mutations).map(([name, apply]) => [
        name,
        (...args) => ({ success: true, ...apply(...args) }),
      ]),
    ),
  };
  return {
    root,
    eng,
    ops,
    users,
    labels,
    issues,
    now,
    state,
    addLabel,
    addProject,
    addIssue,
    addComment,
    editComment,
    editDescription,
  };
}
