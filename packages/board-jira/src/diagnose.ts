import type { CallOptions, Column, ColumnNames, Finding } from "@joan-agents/core";
import { all } from "@joan-agents/core/adapter";
import { sameName } from "@joan-agents/core/internal";
import * as z from "zod";
import type { Client } from "./client.js";
import type { Creator } from "./create.js";
import { findCriteriaFields, listCustomFields } from "./criteria-field.js";
import type { Issues } from "./issues.js";
import type { People } from "./people.js";
import type { Facts } from "./project.js";
import type { Issue, Transition } from "./replies.js";
import { easiest, type FieldValues, ISSUE, type Transitions, unfilled } from "./transitions.js";

/** What the checks need. */
interface Parts {
  client: Client;
  people: People;
  issues: Issues;
  transitions: Transitions;
  creator: Creator;
  values: FieldValues;
  columns: ColumnNames;
  criteriaField?: string;
}

/** An issue, with the transitions that Jira offers for it. */
interface Sample {
  issue: Issue;
  offered: Transition[];
}

const PERMISSIONS: [key: string, name: string, level: Finding["level"]][] = [
  ["EDIT_ISSUES", "Edit Issues", "error"],
  ["TRANSITION_ISSUES", "Transition Issues", "error"],
  ["ADD_COMMENTS", "Add Comments", "error"],
  ["CREATE_ISSUES", "Create Issues", "warning"],
  ["LINK_ISSUES", "Link Issues", "warning"],
];
const SAMPLED = 100;
const SET_A_VALUE = "Make it optional, give it a default, or set a value in `board.fields`.";

const permissionsReply = z.object({
  permissions: z.record(z.string(), z.object({ havePermission: z.boolean() })),
});

async function checkPermissions(
  { client }: Parts,
  { project }: Facts,
  options?: CallOptions,
): Promise<Finding[]> {
  const query = { projectKey: project.key, permissions: PERMISSIONS.map(([key]) => key).join() };
  const { permissions } = await client.json("GET", "/mypermissions", permissionsReply, { ...options, query });
  return PERMISSIONS.filter(([key]) => permissions[key]?.havePermission === false).map(([, name, level]) => ({
    level,
    message: `The account lacks the ${name} permission in ${project.key}.`,
    remedy: "Ask a Jira admin to grant it.",
  }));
}

/** Jira shows transitions only on an issue, and each issue type can have its own workflow. So this reads one issue of each type. */
async function sample(
  { issues, transitions }: Parts,
  where: string,
  options?: CallOptions,
): Promise<Sample[]> {
  const found = await all(
    issues.search({ where: [where], order: "updated DESC", limit: SAMPLED }, ISSUE, options),
  );
  const samples: Sample[] = [];
  for (const { id } of new Map(found.map((issue) => [issue.fields.issuetype?.id, issue])).values()) {
    // Search may still show it in the status that it has left.
    const issue = await issues.find(id, ISSUE, options);
    if (issue) samples.push({ issue, offered: await transitions.list(id, options) });
  }
  return samples;
}

function checkMove([from, to]: [Column, Column], samples: Sample[], values: FieldValues): Finding[] {
  const move = `from ${from.name} to ${to.name}`;
  const inColumn = samples.filter(({ issue }) => issue.fields.status.id === from.id);
  // A global transition starts from every status, so an issue elsewhere shows it too.
  const elsewhere = samples
    .map(({ issue, offered }) => ({
      issue,
      offered: offered.filter((each) => each.isGlobal && each.to.id === to.id),
    }))
    .filter(({ offered }) => offered.length > 0);
  const examples = inColumn.length > 0 ? inColumn : elsewhere.slice(0, 1);
  if (examples.length === 0) {
    const message = `The transition ${move} could not be checked, since no issue is in ${from.name}.`;
    return [{ level: "warning", message, remedy: "Put one there, and run `joan-agents doctor` again." }];
  }
  return examples.flatMap(({ issue, offered }): Finding[] => {
    const example = `${issue.key} (${issue.fields.issuetype?.name})`;
    const transition = easiest(
      offered.filter((each) => each.to.id === to.id),
      values,
    );
    if (!transition) {
      const message = `Jira offers this account no transition ${move} for ${example}.`;
      return [{ level: "error", message, remedy: "Ask a Jira admin to add one to that type's workflow." }];
    }
    return unfilled(transition.fields, values).map((field) => ({
      level: "error",
      message: `The transition ${move} requires the field ${field}, for ${example}.`,
      remedy: SET_A_VALUE,
    }));
  });
}

async function checkCriteriaField(
  { client, criteriaField }: Parts,
  { project }: Facts,
  options?: CallOptions,
): Promise<Finding[]> {
  const fields = await listCustomFields(client, options);
  if (!fields || fields.some(({ id }) => id === criteriaField)) return [];
  const candidates = findCriteriaFields(fields, project.id).map(({ id }) => id);
  const remedy = candidates[0]
    ? `If the project keeps its criteria there, set \`board.criteriaField\` to ${candidates.join(" or ")}.`
    : "Set `board.criteriaField` to the id of a custom field, such as customfield_10042, or remove it.";
  if (criteriaField) return [{ level: "error", message: `Jira has no field ${criteriaField}.`, remedy }];
  const message = "Jira has a field for acceptance criteria, which the agents do not read.";
  return candidates[0] ? [{ level: "warning", message, remedy }] : [];
}

async function checkCreation({ creator, values }: Parts, options?: CallOptions): Promise<Finding[]> {
  const findings: Finding[] = [];
  for (const level of [0, -1]) {
    const type = await creator.typeAt(level, options);
    for (const field of type ? unfilled(await creator.screenOf(type, options), values) : []) {
      const message = `A new ${type?.name} requires the field ${field}, so adding, importing or splitting tasks fails.`;
      findings.push({ level: "warning", message, remedy: SET_A_VALUE });
    }
  }
  return findings;
}

const SERVICE_PROJECT: Finding = {
  level: "warning",
  message:
    "This is a service project. The agents' comments are internal, but a customer can read the sub-tasks that a hand-over adds to the description.",
  remedy:
    "Answer and approve in internal notes. Keep `workflow.onlyTag` for the requests that may show a plan.",
};

const CANNOT_CONFIRM: Finding = {
  level: "warning",
  message:
    "The account may not search for users, so other people can approve only if `workflow.approvers` names them.",
  remedy:
    "Ask a Jira admin for the Assign Issues or Browse Users permission, or list account ids in `workflow.approvers`.",
};

/** Finds what would make Jira refuse a write of the workflow. */
export async function diagnose(parts: Parts, facts: Facts, options?: CallOptions): Promise<Finding[]> {
  await parts.client.refuseDataCenter(options);
  const findings = [
    ...(facts.isService ? [SERVICE_PROJECT] : []),
    ...(await checkPermissions(parts, facts, options)),
    ...((await parts.people.canConfirm(options)) ? [] : [CANNOT_CONFIRM]),
  ];
  const [todo, analyse, development] = [
    parts.columns.todo,
    parts.columns.analyse,
    parts.columns.development,
  ].map((name) => facts.columns.find((column) => sameName(column.name, name)));
  // Missing columns are reported for every board, and without a permission each check below would fail too.
  if (!todo || !analyse || !development || findings.some(({ level }) => level === "error")) return findings;

  const samples = [
    ...(await sample(parts, `status = ${Number(todo.id)}`, options)),
    ...(await sample(parts, `status = ${Number(analyse.id)}`, options)),
  ];
  return [
    ...findings,
    ...checkMove([todo, analyse], samples, parts.values),
    ...checkMove([analyse, development], samples, parts.values),
    ...(await checkCriteriaField(parts, facts, options)),
    ...(await checkCreation(parts, options)),
  ];
}
