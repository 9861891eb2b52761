import { buildSchema } from "graphql";

const connections = [
  "Team",
  "Project",
  "WorkflowState",
  "IssueLabel",
  "Issue",
  "IssueRelation",
  "IssueHistory",
  "Comment",
  "Document",
  "User",
]
  .map((type) => `type ${type}Connection { nodes: [${type}!]!, pageInfo: PageInfo! }`)
  .join("\n");
const paging = "first: Int, after: String, orderBy: Order, includeArchived: Boolean";

/** The part of Linear's API that the adapter uses. */
export const schema = buildSchema(`
  type Query {
    teams(filter: TeamFilter, ${paging}): TeamConnection!
    issueLabels(filter: IssueLabelFilter, ${paging}): IssueLabelConnection!
    issues(filter: IssueFilter, ${paging}): IssueConnection!
    users(filter: UserFilter, ${paging}): UserConnection!
    issue(id: String!): Issue!
    viewer: User!
    searchIssues(term: String!, includeComments: Boolean, filter: IssueFilter, ${paging}): IssueConnection!
    comments(filter: CommentFilter, ${paging}): CommentConnection!
    documents(filter: DocumentFilter, ${paging}): DocumentConnection!
  }
  type Mutation {
    workflowStateCreate(input: WorkflowStateCreateInput!): Outcome!
    issueLabelCreate(input: IssueLabelCreateInput!): Outcome!
    issueCreate(input: IssueCreateInput!): Outcome!
    issueUpdate(id: String!, input: IssueUpdateInput!): Outcome!
    issueRelationCreate(input: IssueRelationCreateInput!): Outcome!
    commentCreate(input: CommentCreateInput!): Outcome!
    documentCreate(input: DocumentCreateInput!): Outcome!
    documentUpdate(id: String!, input: DocumentUpdateInput!): Outcome!
  }
  type Outcome { success: Boolean!, issue: Issue, comment: Comment, document: Document }

  ${connections}
  type PageInfo { hasNextPage: Boolean!, endCursor: String }
  enum Order { createdAt, updatedAt }

  type Team {
    id: ID!, key: String!, name: String!
    states(${paging}): WorkflowStateConnection!
    projects(filter: ProjectFilter, ${paging}): ProjectConnection!
  }
  type Project { id: ID!, name: String! }
  type WorkflowState { id: ID!, name: String!, type: String!, position: Float! }
  type IssueLabel { id: ID!, name: String!, isGroup: Boolean!, team: Team }
  type Issue {
    id: ID!, identifier: String!, url: String!, title: String!, description: String, priority: Float!
    createdAt: String!, updatedAt: String!, archivedAt: String, trashed: Boolean
    state: WorkflowState!, team: Team!, project: Project, creator: User, assignee: User, externalUserCreator: Actor
    parent: Issue, children(${paging}): IssueConnection!, inverseRelations(${paging}): IssueRelationConnection!
    labels(${paging}): IssueLabelConnection!
    comments(${paging}): CommentConnection!
    history(${paging}): IssueHistoryConnection!
    documents(filter: DocumentFilter, ${paging}): DocumentConnection!
  }
  type IssueHistory { id: ID!, updatedAt: String!, descriptionUpdatedBy: [User!] }
  type IssueRelation { type: String!, issue: Issue! }
  type Comment {
    id: ID!, body: String!, createdAt: String!, updatedAt: String!, editedAt: String
    user: User, externalUser: Actor, botActor: Actor, issue: Issue
  }
  type User { id: ID!, name: String!, email: String!, app: Boolean!, isMe: Boolean!, guest: Boolean!
    url: String!, isMentionable: Boolean! }
  type Actor { id: ID, name: String }
  type Document {
    id: ID!, title: String!, content: String, url: String!, updatedAt: String!, trashed: Boolean, issue: Issue
  }

  input Match { eq: String, eqIgnoreCase: String, in: [String!], nin: [String!], gte: String }
  input UserFilter { id: Match, email: Match }
  input TeamFilter { id: Match, key: Match, null: Boolean }
  input ProjectFilter { id: Match, name: Match }
  input StateFilter { name: Match, type: Match }
  input IssueLabelFilter { name: Match, team: TeamFilter, or: [IssueLabelFilter!] }
  input LabelsFilter { some: IssueLabelFilter }
  input IssueFilter {
    team: TeamFilter, project: ProjectFilter, state: StateFilter, labels: LabelsFilter, updatedAt: Match
  }
  input DocumentFilter { title: Match, issue: IssueFilter, updatedAt: Match }
  input CommentFilter { issue: IssueFilter, updatedAt: Match }

  input WorkflowStateCreateInput { teamId: String!, name: String!, type: String!, color: String!, position: Float }
  input IssueLabelCreateInput { teamId: String, name: String! }
  input IssueCreateInput {
    teamId: String!, projectId: String, title: String, description: String
    stateId: String, labelIds: [String!], priority: Int, id: String, parentId: String
  }
  input IssueUpdateInput {
    title: String, description: String, stateId: String, addedLabelIds: [String!], removedLabelIds: [String!]
    parentId: String, priority: Int
  }
  input IssueRelationCreateInput { issueId: String!, relatedIssueId: String!, type: String! }
  input CommentCreateInput { id: String, issueId: String, body: String }
  input DocumentCreateInput { id: String, issueId: String, title: String!, content: String }
  input DocumentUpdateInput { content: String }
`);
