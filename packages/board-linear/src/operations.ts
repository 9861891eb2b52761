import * as z from "zod";
import type { Operation } from "./client.js";
import {
  appliedLabels,
  changedIssues,
  changesOnIssues,
  commentNode,
  documentNode,
  issueHistory,
  issueNode,
  labelNode,
  linkedIssue,
  pageOf,
  profileNode,
  projectNode,
  stateNode,
  succeeded,
  teamNode,
  userNode,
} from "./replies.js";

function operation<Shape extends z.ZodRawShape>(
  query: string,
  shape: Shape,
): Operation<z.output<z.ZodObject<Shape>>> {
  return { query, reply: z.object(shape) };
}

const PAGE = "pageInfo { hasNextPage endCursor }";
const USER = "id name email app isMe guest";
const COMMENT = `id body createdAt editedAt
  user { ${USER} } externalUser { id name } botActor { id name }`;
const DOCUMENT = "id title content url updatedAt trashed";
const LABELS = `${PAGE} nodes { id name isGroup team { id } }`;
const LINKED = "id trashed team { id key } project { id name }";
const ISSUE = `${LINKED} identifier url title description priority createdAt archivedAt
  state { name type } creator { id name } externalUserCreator { id name } assignee { id name }
  labels(first: 20) { ${PAGE} nodes { id name } }`;
// Linear allows a query 10,000 points. By the strictest reading of its rule, 40 issues with 25 comments each cost under 9,000.
const THREAD = `comments(first: 25) @include(if: $withComments) {
  ${PAGE} nodes { ${COMMENT} } }`;
const PROJECTS = "projects(filter: $project, first: 2) @include(if: $hasProject) { nodes { id name } }";

const scopedTeam = teamNode.extend({ projects: z.object({ nodes: z.array(projectNode) }).optional() });

export const readViewer = operation(`query Viewer { viewer { ${USER} } }`, { viewer: userNode });

export const readTeams = operation(
  `query Teams($after: String) {
    teams(first: 100, after: $after) { ${PAGE} nodes { id key name } } }`,
  { teams: pageOf(teamNode) },
);

export const readSetup = operation(
  `query Setup($team: TeamFilter, $project: ProjectFilter, $hasProject: Boolean!, $labels: IssueLabelFilter) {
    teams(filter: $team, first: 1) {
      nodes { id key name ${PROJECTS} states(first: 250) { nodes { id name type position } } } }
    issueLabels(filter: $labels, first: 250) { ${LABELS} } }`,
  {
    teams: z.object({
      nodes: z.array(scopedTeam.extend({ states: z.object({ nodes: z.array(stateNode) }) })),
    }),
    issueLabels: pageOf(labelNode),
  },
);

export const readLabels = operation(
  `query Labels($labels: IssueLabelFilter, $after: String) {
    issueLabels(filter: $labels, first: 250, after: $after) { ${LABELS} } }`,
  { issueLabels: pageOf(labelNode) },
);

// The team is requested too, so that a team that we cannot see is not mistaken for an empty board.
export const readIssues = operation(
  `query Issues($team: TeamFilter, $project: ProjectFilter, $hasProject: Boolean!,
      $filter: IssueFilter, $after: String, $withComments: Boolean!) {
    teams(filter: $team, first: 1) { nodes { id key name ${PROJECTS} } }
    issues(filter: $filter, first: 40, after: $after) { ${PAGE} nodes { ${ISSUE} ${THREAD} } } }`,
  { teams: z.object({ nodes: z.array(scopedTeam) }), issues: pageOf(issueNode) },
);

const NEWEST = "first: 100, orderBy: updatedAt";

export const readChanges = operation(
  `query Changes($team: TeamFilter, $project: ProjectFilter, $hasProject: Boolean!,
      $filter: IssueFilter, $comments: CommentFilter, $documents: DocumentFilter) {
    teams(filter: $team, first: 1) { nodes { id key name ${PROJECTS} } }
    issues(filter: $filter, includeArchived: true, ${NEWEST}) { ${PAGE} nodes { id updatedAt } }
    comments(filter: $comments, ${NEWEST}) { ${PAGE} nodes { updatedAt issue { id } } }
    documents(filter: $documents, ${NEWEST}) { ${PAGE} nodes { updatedAt issue { id } } } }`,
  {
    teams: z.object({ nodes: z.array(scopedTeam) }),
    issues: changedIssues,
    comments: changesOnIssues,
    documents: changesOnIssues,
  },
);

export const searchIssues = operation(
  `query Search($term: String!, $filter: IssueFilter, $includeComments: Boolean) {
    searchIssues(term: $term, filter: $filter, includeArchived: true, includeComments: $includeComments, first: 50) {
      nodes { ${ISSUE} } } }`,
  { searchIssues: z.object({ nodes: z.array(issueNode) }) },
);

export const readRelations = operation(
  `query Relations($id: String!) {
    issue(id: $id) {
      parent { ${LINKED} }
      children(first: 250, includeArchived: true) { nodes { ${LINKED} } }
      inverseRelations(first: 250) { nodes { type issue { ${LINKED} } } } } }`,
  {
    issue: z.object({
      parent: linkedIssue.nullable(),
      children: z.object({ nodes: z.array(linkedIssue) }),
      inverseRelations: z.object({ nodes: z.array(z.object({ type: z.string(), issue: linkedIssue })) }),
    }),
  },
);

export const readIssue = operation(
  `query Issue($id: String!, $withComments: Boolean!) { issue(id: $id) { ${ISSUE} ${THREAD} } }`,
  { issue: issueNode },
);

const HISTORY = `history(first: 10, orderBy: updatedAt) {
  nodes { id updatedAt descriptionUpdatedBy { id name isMe } } }`;

export const readDescription = operation(
  `query Description($id: String!) { issue(id: $id) { description ${HISTORY} } }`,
  { issue: issueHistory.extend({ description: z.string().nullable() }) },
);

export const updateDescription = operation(
  `mutation UpdateDescription($id: String!, $input: IssueUpdateInput!) {
    issueUpdate(id: $id, input: $input) { success issue { ${HISTORY} } } }`,
  { issueUpdate: succeeded.extend({ issue: issueHistory }) },
);

export const readIssueLabels = operation(
  `query IssueLabels($id: String!, $after: String) {
    issue(id: $id) { labels(first: 250, after: $after) { ${PAGE} nodes { id name } } } }`,
  { issue: z.object({ labels: appliedLabels }) },
);

export const readComments = operation(
  `query Comments($id: String!, $after: String) {
    issue(id: $id) { comments(first: 250, after: $after) { ${PAGE} nodes { ${COMMENT} } } } }`,
  { issue: z.object({ comments: pageOf(commentNode) }) },
);

export const findUser = operation(
  `query User($filter: UserFilter) { users(filter: $filter, first: 1) { nodes { url app isMe isMentionable } } }`,
  { users: z.object({ nodes: z.array(profileNode) }) },
);

export const readDocuments = operation(
  `query Documents($id: String!, $title: String!, $after: String) {
    issue(id: $id) {
      documents(filter: { title: { eq: $title } }, first: 10, after: $after) { ${PAGE} nodes { ${DOCUMENT} } } } }`,
  { issue: z.object({ documents: pageOf(documentNode) }) },
);

export const createState = operation(
  "mutation CreateState($input: WorkflowStateCreateInput!) { workflowStateCreate(input: $input) { success } }",
  { workflowStateCreate: succeeded },
);

export const createLabel = operation(
  "mutation CreateLabel($input: IssueLabelCreateInput!) { issueLabelCreate(input: $input) { success } }",
  { issueLabelCreate: succeeded },
);

export const createIssue = operation(
  `mutation CreateIssue($input: IssueCreateInput!) { issueCreate(input: $input) { success issue { ${ISSUE} } } }`,
  { issueCreate: succeeded.extend({ issue: issueNode }) },
);

export const updateIssue = operation(
  "mutation UpdateIssue($id: String!, $input: IssueUpdateInput!) { issueUpdate(id: $id, input: $input) { success } }",
  { issueUpdate: succeeded },
);

export const createRelation = operation(
  "mutation CreateRelation($input: IssueRelationCreateInput!) { issueRelationCreate(input: $input) { success } }",
  { issueRelationCreate: succeeded },
);

export const createComment = operation(
  `mutation CreateComment($input: CommentCreateInput!) {
    commentCreate(input: $input) { success comment { ${COMMENT} } } }`,
  { commentCreate: succeeded.extend({ comment: commentNode }) },
);

export const createDocument = operation(
  `mutation CreateDocument($input: DocumentCreateInput!) {
    documentCreate(input: $input) { success document { ${DOCUMENT} } } }`,
  { documentCreate: succeeded.extend({ document: documentNode }) },
);

export const updateDocument = operation(
  `mutation UpdateDocument($id: String!, $input: DocumentUpdateInput!) {
    documentUpdate(id: $id, input: $input) { success } }`,
  { documentUpdate: succeeded },
);
