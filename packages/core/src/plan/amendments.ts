// A revision may change, drop or add acceptance criteria. The plan lists each difference from the task's own.

import { normalisedText } from "../markdown/normalised.js";
import { safeLine, writeInline } from "../markdown/safe.js";
import { isList, leadOf, listItems, type Node, parseInline } from "../markdown/tree.js";
import type { AmendedCriterion, Criterion, Plan } from "./schema.js";

export const AMENDED_LABEL = "Amended criteria";

const wording = (text: string): string => normalisedText(parseInline(safeLine(text)));

export function applyAmendments(criteria: readonly Criterion[], amendments: Plan["amendments"]): Criterion[] {
  const texts = new Map(criteria.map(({ id, text }) => [id, text]));
  for (const { id, text } of amendments ?? []) {
    if (text) texts.set(id, text);
    else texts.delete(id);
  }
  return [...texts].map(([id, text]) => ({ id, text }));
}

export function compareCriteria(original: Criterion[], current: Criterion[]): AmendedCriterion[] {
  const ids = new Set([...original, ...current].map(({ id }) => id));
  return [...ids].flatMap((id) => {
    const [was, now] = [original, current].map((list) => list.find((each) => each.id === id)?.text);
    return wording(was ?? "") === wording(now ?? "") ? [] : { id, ...(was && { was }), ...(now && { now }) };
  });
}

/** Applies an earlier plan's amendments again. One lapses when the task no longer has the criterion that it amended. */
export function carryAmendments(criteria: Criterion[], amended: AmendedCriterion[]): Criterion[] {
  const idOf = (text: string): string | undefined =>
    criteria.find((each) => wording(each.text) === wording(text))?.id;
  let count = criteria.length;
  const amendments = amended.flatMap(({ was, now }) => {
    const id = was ? idOf(was) : now && !idOf(now) && `AC-${++count}`;
    return id ? { id, text: now } : [];
  });
  return applyAmendments(criteria, amendments);
}

/** A Markdown list, which `readAmended` reads back. */
export function renderAmended(amended: AmendedCriterion[]): string {
  const lines = amended.flatMap(({ id, was, now }) => [
    `- ${id} is ${was && now ? "changed" : was ? "dropped" : "added"}`,
    ...(was ? [`  - Was: ${safeLine(was)}`] : []),
    ...(now ? [`  - Now: ${safeLine(now)}`] : []),
  ]);
  return lines.join("\n");
}

export function readAmended(blocks: Node[]): AmendedCriterion[] {
  const items = blocks.filter(isList).flatMap((list) => list.children);
  return items.flatMap((item) => {
    const id = /^AC-\d+/.exec(writeInline(leadOf(item)))?.[0];
    const details = listItems(item.children).map((detail) => writeInline(leadOf(detail)));
    const [was, now] = ["Was: ", "Now: "].map((label) =>
      details.find((line) => line.startsWith(label))?.slice(label.length),
    );
    return id && (was || now) ? { id, ...(was && { was }), ...(now && { now }) } : [];
  });
}
