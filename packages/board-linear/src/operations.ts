// Written out, because the SDK's own methods send a further request for each state, label list and author.
import * as z from "zod";
import type { Operation } from "./client.js";
import {
  appliedLabels,
  commentNode,
  documentNode,
  issueNode,
  labelNode,
  pageOf,
  projectNode,
  stateNode,
  succeeded,
  teamNode,
} from "./replies.js";

function operation<Shape extends z.ZodRawShape>(
  query: string,
  shape: Shape,
): Operation<z.output<z.ZodObject<Shape>>> {
  return { query, reply: z.object(shape) };
}

const PAGE = "pageInfo { hasNextPage endCursor }";
const COMMENT = `id body createdAt updatedAt editedAt
  user { id name email app isMe } externalUser { id name } botActor { id name }`;
const DOCUMENT = "id title content url updatedAt trashed";
const LABELS = `${PAGE} nodes { id name isGroup team { id } }`;
const ISSUE = `id identifier url title description priority createdAt archivedAt trashed
  state { name type } team { id key } project { id name } labels(first: 20) { ${PAGE} nodes { id name } }`;
// 50 issues with 25 comments each cost about 8,300 of the 10,000 points that Linear allows a query.
const LATEST_COMMENTS = `comments(first: 25, orderBy: updatedAt) @include(if: $withComments) {
  ${PAGE} nodes { ${COMMENT} } }`;
const PROJECTS = "projects(filter: $project, first: 2) @include(if: $hasProject) { nodes { id name } }";

const scopedTeam = teamNode.extend({ projects: z.object({ nodes: z.array(projectNode) }).optional() });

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

// The team comes along so that one we cannot see does not read as an empty board.
export const readIssues = operation(
  `query Issues($team: TeamFilter, $project: ProjectFilter, $hasProject: Boolean!,
      $filter: IssueFilter, $after: String, $withComments: Boolean!) {
    teams(filter: $team, first: 1) { nodes { id key name ${PROJECTS} } }
    issues(filter: $filter, first: 50, after: $after) { ${PAGE} nodes { ${ISSUE} ${LATEST_COMMENTS} } } }`,
  { teams: z.object({ nodes: z.array(scopedTeam) }), issues: pageOf(issueNode) },
);

export const readIssue = operation(
  `query Issue($id: String!, $withComments: Boolean!) { issue(id: $id) { ${ISSUE} ${LATEST_COMMENTS} } }`,
  { issue: issueNode },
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
