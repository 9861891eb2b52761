import * as z from "zod";
import {
  DEFAULT_BUDGET,
  DEFAULT_CONCURRENCY,
  DEFAULT_INTERVAL_MS,
  DEFAULT_MAX_IDLE_POLLS,
  DEFAULT_SETTLE_MS,
} from "../defaults.js";
import { BRANCH_TEMPLATE_RULE, isBranchTemplate } from "../plan/branch.js";
import { DEFAULT_WORKFLOW } from "../workflow/options.js";

const name = z.string().trim().min(1);
const count = z.int().min(1);
const amount = z.number().min(0);
const httpUrl = z.url({ protocol: /^https?$/, error: "must be a URL that starts with http:// or https://" });

/** An optional key, with the line that editors show for it. */
function key<T extends z.ZodType>(schema: T, description: string): z.ZodOptional<T> {
  return schema.optional().describe(description);
}

/** A group of optional keys. It reads as empty when it is absent. */
function section<Shape extends z.ZodRawShape>(shape: Shape): z.ZodPrefault<z.ZodObject<Shape>> {
  const object = z.object(shape);
  return object.prefault({} as z.input<typeof object>);
}

function namesFor<Key extends string>(
  defaults: Record<Key, string>,
): Record<Key, z.ZodOptional<z.ZodString>> {
  const entries = Object.entries(defaults).map(([role, text]) => [role, key(name, `By default "${text}".`)]);
  return Object.fromEntries(entries);
}

const settings = section({
  pollingIntervalMinutes: key(
    z.number().positive(),
    "The sleep between polls. Fractions are allowed.",
  ).default(DEFAULT_INTERVAL_MS / 60_000),
  maxIdlePolls: key(
    z.union([count, z.literal("never")], { error: 'must be a whole number of 1 or more, or "never"' }),
    "A loop ends after this many polls in a row find no work.",
  ).default(DEFAULT_MAX_IDLE_POLLS),
  concurrency: key(count, "How many tasks are handled at a time.").default(DEFAULT_CONCURRENCY),
  maxClarificationRounds: key(
    count,
    "Rounds of questions that settle nothing before a task is paused.",
  ).default(DEFAULT_WORKFLOW.maxClarificationRounds),
  maxPlanRevisions: key(z.int().min(0), "Revisions of a plan before its task is paused.").default(
    DEFAULT_WORKFLOW.maxPlanRevisions,
  ),
  settleSeconds: key(
    amount,
    "How long the server lets an edited description rest before judging it.",
  ).default(DEFAULT_SETTLE_MS / 1000),
  model: key(name, "The model of both agents: an alias or a model id."),
  models: section({
    ba: key(name, "The Business Analyst's model: an alias or a model id."),
    architect: key(name, "The Architect's model: an alias or a model id."),
  }),
  apiUrl: key(
    z.string(),
    "From Joan's prompt-based agents. On Joan, it is used when board.apiUrl is absent.",
  ),
  mode: key(z.string(), "From Joan's prompt-based agents. Plans need approval in every mode."),
});

const agent = section({
  enabled: z.boolean().default(true).describe("Whether this agent runs."),
  guidance: key(name, "A Markdown file that is added to this agent's prompt."),
});

// Loose, because each adapter validates its own options. The common ones are named so that their case is forgiven.
const board = z
  .looseObject({
    type: key(name.toLowerCase(), "The tracker: one of those that `joan-agents init --help` lists."),
    module: key(name, "A path or package whose default export is a board definition, in place of type."),
    path: key(z.unknown(), "A local board's file, relative to this one."),
    apiUrl: key(z.unknown(), "The address of the tracker's API."),
    transport: key(z.unknown(), "How to connect, for a tracker that has several ways."),
    team: key(z.unknown(), "The team's key."),
    project: key(z.unknown(), "The project whose tasks are the board."),
    repo: key(z.unknown(), "The repository, as owner/name."),
  })
  .refine((entry) => (entry.type === undefined) !== (entry.module === undefined), {
    error: 'needs either "type" or "module", and not both',
  })
  // The file's format comes from Joan's prompt-based agents, whose configs have no such key.
  .prefault({ type: "joan" });

const price = z.object({
  input: amount,
  output: amount,
  cacheRead: amount.optional(),
  cacheWrite: amount.optional(),
});

const llm = section({
  provider: key(
    z.enum(["anthropic", "claude-code", "openai", "none"]),
    'Who judges. "none" means rules, with no model.',
  ),
  module: key(name, "A path or package whose default export is a model definition, in place of provider."),
  options: key(z.record(z.string(), z.unknown()), "What that module is given."),
  baseUrl: key(httpUrl, "The provider's address, such as that of a local OpenAI-compatible server."),
  contextTokens: key(count, "The size of the model's context window."),
  timeoutSeconds: key(z.number().positive(), "How long a model may send nothing."),
  prices: key(z.record(z.string(), price), "By model id: US dollars for a million tokens."),
});

const workflow = section({
  columns: section(namesFor(DEFAULT_WORKFLOW.columns)),
  tags: section(namesFor(DEFAULT_WORKFLOW.tags)),
  approvers: key(z.array(name), "Account ids or e-mail addresses. When there are any, only they approve."),
  agentAccounts: key(
    z.array(name),
    "Other accounts that the agents write as, or once did. Their footers count.",
  ),
  onlyTag: key(name.nullable(), "Touch only tasks that have this tag."),
  relatedTasks: key(z.boolean(), "False keeps other tasks out of what a model is shown."),
  attachments: key(z.boolean(), "False keeps attached files and images out of what a model is shown."),
  mentions: key(
    z.boolean(),
    "False keeps questions and plans from mentioning the people that they wait for.",
  ),
  branch: key(
    name.refine(isBranchTemplate, { error: BRANCH_TEMPLATE_RULE }),
    `How branches are named, with {key} and {title}. By default "${DEFAULT_WORKFLOW.branch}".`,
  ),
  definitionOfReady: key(name.nullable(), "A Markdown file of the team's own criteria for Ready."),
});

const codebase = section({
  root: name.default(".").describe("The repository, relative to this file."),
  exclude: z.array(name).default([]).describe("Patterns, as in .gitignore, that the agents may not read."),
  history: key(z.boolean(), "Whether past commits are used for ranking and sent to models. On unless false."),
  public: key(
    z.boolean(),
    "Allows this code to be quoted on a public board that is not its own repository's.",
  ),
});

const budget = section({
  perTaskUsd: key(amount, "A task is paused before its model calls cost more.").default(
    DEFAULT_BUDGET.perTaskUsd,
  ),
  perDayUsd: key(amount, "Model calls wait for the next UTC day before they cost more.").default(
    DEFAULT_BUDGET.perDayUsd,
  ),
  perTaskTokens: key(z.int().min(0), "The cap for a task on a model that has no price.").default(
    DEFAULT_BUDGET.perTaskTokens,
  ),
  perDayTokens: key(z.int().min(0), "The cap for a day on a model that has no price.").default(
    DEFAULT_BUDGET.perDayTokens,
  ),
});

const queueUrl = z
  .url({ protocol: /^rediss?$/, error: "must be a URL that starts with redis:// or rediss://" })
  .refine((url) => !URL.canParse(url) || new URL(url).password === "", {
    error: "holds a password. Take it out of this file, and put the whole URL in REDIS_URL",
  });

const queue = z.object({
  url: key(queueUrl, "The Redis server. A URL with a password belongs in REDIS_URL."),
  prefix: key(name, "What the queue's Redis keys start with."),
  leaseSeconds: key(z.number().positive(), "How long a dead worker keeps its task before another takes it."),
});

export const configSchema = z.object({
  projectId: key(z.string().trim(), "The Joan project."),
  projectName: key(z.string(), "For people to read."),
  settings,
  agents: section({ businessAnalyst: agent, architect: agent }),
  board,
  llm,
  workflow,
  codebase,
  budget,
  queue: key(queue, "Shares the work of serve among worker processes, through Redis."),
});

/** A checked `.joan-agents.json`. A key that is absent takes the default of whatever uses it. */
export type Config = z.output<typeof configSchema>;

/** The JSON Schema of `.joan-agents.json`, for editors. */
export function configJsonSchema(): object {
  return { title: "joan-agents config", ...z.toJSONSchema(configSchema, { io: "input", target: "draft-7" }) };
}
