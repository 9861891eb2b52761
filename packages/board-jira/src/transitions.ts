import { BoardError, type CallOptions, type Column } from "@joan-agents/core";
import { failedWith } from "@joan-agents/core/adapter";
import * as z from "zod";
import type { Issues } from "./issues.js";
import {
  type Field,
  ISSUE_FIELDS,
  type Issue,
  issueRef,
  issueReply,
  type Transition,
  transitionsReply,
} from "./replies.js";

/** Values for fields that a screen asks for, by the field's id, as Jira's API takes them. */
export type FieldValues = Readonly<Record<string, unknown>>;

/** A status cannot be set. It is reached by one of the transitions that the issue's workflow offers. */
export interface Transitions {
  /** Those from the issue's status that the account may make. */
  list(id: string, options?: CallOptions): Promise<Transition[]>;
  move(id: string, column: Column, options?: CallOptions): Promise<void>;
  close(id: string, options?: CallOptions): Promise<void>;
}

export const ISSUE = { shape: issueReply, fields: ISSUE_FIELDS };

const anyFieldsReply = issueRef.extend({ fields: z.record(z.string(), z.unknown()).default({}) });
const isEmpty = (value: unknown): boolean => [value ?? []].flat().length === 0;

/** Fields that the agents fill in, or that Jira does. */
const ALWAYS_SET = ["summary", "description", "issuetype", "project", "parent", "reporter"];

/** The `values` that a screen has a field for. Jira refuses any other, and a validator can demand an optional one. */
export function valuesFor(screen: Record<string, Field>, values: FieldValues): FieldValues {
  return Object.fromEntries(Object.entries(values).filter(([id]) => id in screen));
}

/** The required fields of a screen that nothing fills in, each as `Name (id)`. */
export function unfilled(screen: Record<string, Field>, values: FieldValues): string[] {
  return Object.entries(screen)
    .filter(
      ([id, field]) =>
        field.required && !field.hasDefaultValue && !(id in values) && !ALWAYS_SET.includes(id),
    )
    .map(([id, { name }]) => `${name} (${id})`);
}

/** A handler for `catch` that adds the screen's unfilled fields, if it has any, to Jira's refusal of `what`. */
export function namingUnfilledFields(what: string, screen: Record<string, Field>, values: FieldValues) {
  return (error: unknown): never => {
    const missing = unfilled(screen, values);
    if (!failedWith(error, "invalid") || missing.length === 0) throw error;
    throw new BoardError(
      "invalid",
      `${what} requires ${missing.join(", ")}, for which \`board.fields\` can give a value. ${error.message}`,
      { cause: error },
    );
  };
}

/** Of several transitions that would do, the first with the fewest unfilled fields. */
export function easiest(transitions: Transition[], values: FieldValues): Transition | undefined {
  return transitions.toSorted(
    (a, b) => unfilled(a.fields, values).length - unfilled(b.fields, values).length,
  )[0];
}

const preferDone = <Item>(items: Item[], nameOf: (item: Item) => string | undefined): Item | undefined =>
  items.find((item) => /^(done|closed|resolved|fixed)$/i.test(nameOf(item) ?? "")) ?? items[0];

// Several hops might lead there, but each can notify people and set off automations.
function noTransition({ key, fields }: Issue, to: string): BoardError {
  return new BoardError(
    "invalid",
    `Jira offers this account no transition of ${key} from ${fields.status.name} to ${to}. Ask a Jira admin to add one to the workflow.`,
  );
}

export function openTransitions(issues: Issues, values: FieldValues): Transitions {
  const list: Transitions["list"] = async (id, options) => {
    const query = { expand: "transitions.fields" };
    return (await issues.send("GET", id, "/transitions", { ...options, query })).parse(transitionsReply)
      .transitions;
  };

  /** Leaves out the values of fields that are filled in already, because Jira would replace them. */
  async function forEmptyFields(id: string, given: FieldValues, options?: CallOptions): Promise<FieldValues> {
    const fields = Object.keys(given);
    if (fields.length === 0) return given;
    const issue = await issues.get(id, { shape: anyFieldsReply, fields }, options);
    return Object.fromEntries(Object.entries(given).filter(([field]) => isEmpty(issue.fields[field])));
  }

  /** It is tried even with unfilled fields, since the issue may have values for them. */
  async function make(
    id: string,
    transition: Transition,
    given: FieldValues,
    options?: CallOptions,
  ): Promise<void> {
    const fields = await forEmptyFields(id, valuesFor(transition.fields, given), options);
    const body = { transition: { id: transition.id }, ...(Object.keys(fields).length > 0 && { fields }) };
    await issues
      .send("POST", id, "/transitions", { ...options, body })
      .catch(namingUnfilledFields(`Jira's transition to ${transition.to.name}`, transition.fields, given));
  }

  return {
    list,
    async move(id, column, options) {
      const issue = await issues.get(id, ISSUE, options);
      if (issue.fields.status.id === column.id) return;
      const transition = easiest(
        (await list(id, options)).filter(({ to }) => to.id === column.id),
        values,
      );
      if (!transition) throw noTransition(issue, column.name);
      await make(issue.id, transition, values, options);
    },
    async close(id, options) {
      const issue = await issues.get(id, ISSUE, options);
      if (issue.fields.status.statusCategory?.key === "done") return;
      const closing = (await list(id, options)).filter(({ to }) => to.statusCategory?.key === "done");
      const transition = preferDone(closing, ({ to }) => to.name);
      if (!transition) throw noTransition(issue, "a status that counts as done");
      const resolution = preferDone(transition.fields.resolution?.allowedValues ?? [], ({ name }) => name);
      await make(
        issue.id,
        transition,
        { ...(resolution && { resolution: { id: resolution.id } }), ...values },
        options,
      );
    },
  };
}
