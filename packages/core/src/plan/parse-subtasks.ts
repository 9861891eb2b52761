import { writeInline } from "../markdown/safe.js";
import { CHECKBOX, isList, leadOf, listItems, type Node, textOf } from "../markdown/tree.js";
import type { Subtask } from "./schema.js";

const ID = /^(DES|DEV|TEST)-(\d{1,4})\b\s*(?:[:.–—]|-(?=\s))?\s*/i;
const DEPENDS = /([*_]?)\(\s?depends(?::| on:?(?= (?:DES|DEV|TEST)-\d))([^()]*)\)\1/gi;

/** The id at the start of a line, after any box and however it is emphasised. */
export function subtaskIdOf(inline: Node[]): string | undefined {
  const [, prefix, number] = ID.exec(inline.map(textOf).join("").replace(CHECKBOX, "")) ?? [];
  return prefix && `${prefix.toUpperCase()}-${number}`;
}

const holdsId = (node: Node): boolean => /(?:DES|DEV|TEST)-\d/i.test(textOf(node));

/** Whether the line's own id is struck out, and not one that its text names. */
function isStruckOut(inline: Node[]): boolean {
  const holder = inline.find(holdsId);
  return holder !== undefined && (holder.type === "s" || isStruckOut(holder.children));
}

/** Removes any bold or code formatting around the id. */
function withPlainId(inline: Node[]): Node[] {
  const at = inline.findIndex(holdsId);
  return inline.flatMap((node, index) => {
    if (index !== at || node.type === "text") return node;
    return node.children.length ? withPlainId(node.children) : { ...node, type: "text" };
  });
}

function readSubtask(id: string, inline: Node[]): Subtask {
  const line = writeInline(withPlainId(inline)).replace(CHECKBOX, "").replace(ID, "");
  // Whatever is named is kept, so that a mistyped id is reported and not silently dropped.
  const dependsOn = [...line.matchAll(DEPENDS)]
    .flatMap(([, , names = ""]) => names.toUpperCase().split(/[\s,;*_`\\]+/))
    .filter((name) => !["", "AND", "NONE"].includes(name));
  return {
    id,
    text: line.replace(DEPENDS, "").trim(),
    dependsOn: [...new Set(dependsOn)],
    files: [],
    covers: [],
  };
}

/** Adds what a bullet under a sub-task says. False when it names neither files nor criteria. */
function readDetail(inline: Node[], subtask: Subtask): boolean {
  const text = inline.map(textOf).join("");
  const [label = "", word = ""] = /^(change|new|covers):/i.exec(text) ?? [];
  if (!label) return false;
  if (word.toLowerCase() === "covers") {
    subtask.covers = subtask.covers.concat(text.toUpperCase().match(/AC-\d+/g) ?? []).slice(0, 200);
    return true;
  }
  const quoted = inline.filter(({ type }) => type === "code_inline").map(textOf);
  for (const path of quoted.length ? quoted : text.slice(label.length).split(",")) {
    const action = word.toLowerCase() === "new" ? "create" : "change";
    if (path.trim()) subtask.files.push({ path: path.trim(), action });
  }
  return true;
}

/** Reads the sub-tasks of a plan. A top-level item that is not a sub-task is an error, because it would not be handed over. */
export function parseSubtasks(blocks: Node[]): { subtasks: Subtask[]; errors: string[] } {
  const subtasks: Subtask[] = [];
  const errors: string[] = [];
  const topLevel = new Set(blocks.filter(isList).flatMap((list) => list.children));
  for (const node of blocks.flatMap((block) => (block.type === "paragraph" ? block : listItems([block])))) {
    const inline = node.type === "paragraph" ? node.children : leadOf(node);
    const id = subtaskIdOf(inline);
    const current = subtasks.at(-1);
    // A sub-task that a reviewer struck out is one that they removed.
    if (id && isStruckOut(inline)) continue;
    if (id) subtasks.push(readSubtask(id, inline));
    else if (!(current && readDetail(inline, current)) && topLevel.has(node)) {
      const line = writeInline(inline).replace(CHECKBOX, "").slice(0, 80);
      if (!/^\(?(?:none|n\/a|)\)?\.?$/i.test(line))
        errors.push(`The item "${line}" has no id such as DEV-1.`);
    }
  }
  for (const { id, text } of subtasks) if (!text) errors.push(`${id} has no text.`);
  return { subtasks, errors };
}
