// Markdown cannot carry images, panels or mentions back. So an edit is applied to the document that Jira holds, and only
// the blocks whose Markdown has changed are converted again.
import { type AdfNode, adfToMarkdown, markdownToAdf } from "@joan-agents/adf";
import { parseBlocks } from "@joan-agents/core/markdown";

/** Nodes that Markdown shows only by their content. */
const FRAMES = ["panel", "expand", "layoutSection", "layoutColumn"];
/** What every frame but a row of columns can hold. */
const ALLOWED_IN_FRAME = [
  "paragraph",
  "heading",
  "rule",
  "codeBlock",
  "bulletList",
  "orderedList",
  "taskList",
];
const REUSABLE = [
  "paragraph",
  "heading",
  "taskItem",
  "blockTaskItem",
  "listItem",
  "mediaSingle",
  "mediaGroup",
];

type Convert = (markdown: string) => AdfNode[];

/** Either the position of an unchanged node, or new lines of Markdown. */
type Piece = number | string[];

const isTask = ({ type }: AdfNode): boolean => type === "taskItem" || type === "blockTaskItem";
const markdownOf = (nodes: AdfNode[]): string => adfToMarkdown({ type: "doc", content: nodes });

/** Finds the nodes in the new Markdown, each at most once and each between blank lines. */
function align(nodes: string[][], markdown: string): Piece[] {
  const lines = markdown.split("\n");
  const fences = parseBlocks(markdown).filter(({ type }) => type === "fence");
  const unused = new Set(nodes.flatMap((node, at) => (node[0] ? [at] : [])));
  const pieces: Piece[] = [];
  let previous = -1;
  for (let line = 0; line < lines.length; ) {
    const opensBlock = !lines[line - 1] && !fences.some(({ lines: [from, to] }) => from < line && line < to);
    const isHere = (node: string[] = []): boolean =>
      node.every((text, at) => text === lines[line + at]) && !lines[line + node.length];
    const matches = opensBlock ? [...unused].filter((at) => isHere(nodes[at])) : [];
    const match = matches.find((at) => at > previous) ?? matches[0];
    if (match === undefined) {
      const [gap, text = ""] = [pieces.at(-1), lines[line++]];
      if (Array.isArray(gap)) gap.push(text);
      else if (text.trim()) pieces.push([text]);
    } else {
      pieces.push(match);
      unused.delete(match);
      previous = match;
      line += nodes[match]?.length ?? 1;
    }
  }
  return pieces;
}

/** A node has the same key as the one that its Markdown converts to. Ticking a box does not change the key. */
function comparisonKey(node: AdfNode): string {
  const markdown = markdownOf([{ ...node, type: isTask(node) ? "taskItem" : node.type }]);
  const kind = isTask(node) ? "task" : node.type.startsWith("media") ? "paragraph" : node.type;
  return `${kind} ${markdownOf(markdownToAdf(markdown).content ?? [])}`;
}

/** Puts the unchanged parts of rewritten blocks back, such as a sub-task's line in which someone was mentioned. */
function reuser(rewritten: AdfNode[]): (node: AdfNode) => AdfNode {
  const parts = new Map<string, AdfNode[]>();
  const collect = (node: AdfNode): void => {
    // An aligned or indented block is valid only at the top.
    if (REUSABLE.includes(node.type) && !node.marks?.length) {
      const key = comparisonKey(node);
      parts.set(key, [...(parts.get(key) ?? []), node]);
    }
    node.content?.forEach(collect);
  };
  rewritten.forEach(collect);
  const reuse = (node: AdfNode): AdfNode => {
    const old =
      parts.size > 0 && REUSABLE.includes(node.type) ? parts.get(comparisonKey(node))?.shift() : undefined;
    if (old)
      return node.type === "taskItem" ? { ...old, attrs: { ...old.attrs, state: node.attrs?.state } } : old;
    return node.content ? { ...node, content: node.content.map(reuse) } : node;
  };
  return reuse;
}

/** The node with other ticks, if they are all that the new Markdown changes. */
function withNewTicks(node: AdfNode, markdown: string): AdfNode | undefined {
  const boxes = markdown.match(/(?<=^ *- \[)[ x](?=\])/gm) ?? [];
  const tick = (each: AdfNode): AdfNode => {
    if (isTask(each))
      return { ...each, attrs: { ...each.attrs, state: boxes.shift() === "x" ? "DONE" : "TODO" } };
    return each.content ? { ...each, content: each.content.map(tick) } : each;
  };
  const ticked = tick(node);
  return markdownOf([ticked]) === markdown.trimEnd() ? ticked : undefined;
}

/** A frame with new Markdown for its content, unless it cannot hold that. */
function refill(frame: AdfNode, markdown: string, convert: Convert): AdfNode | undefined {
  if (!FRAMES.includes(frame.type)) return undefined;
  const old = frame.content ?? [];
  const title = markdownOf([{ ...frame, content: [] }]);
  if (!markdown.startsWith(title)) return undefined;
  const content = patch(old, markdown.slice(title.length), convert);
  const fits = ({ type }: AdfNode): boolean =>
    old.some((node) => node.type === type) ||
    (frame.type !== "layoutSection" && ALLOWED_IN_FRAME.includes(type));
  const isWhole = frame.type === "layoutSection" ? content.length === old.length : content.length > 0;
  return isWhole && content.every(fits) ? { ...frame, content } : undefined;
}

function patch(nodes: AdfNode[], markdown: string, convert: Convert): AdfNode[] {
  const shown = nodes.map((node) => markdownOf([node]));
  const pieces = align(
    shown.map((text) => text.split("\n")),
    markdown,
  );
  const stays = (at: number): boolean => pieces.includes(at);
  const reuse = reuser(nodes.filter((_, at) => shown[at] && !stays(at)));
  /** The positions between a node that stays and the next one that stays. */
  const replacedAfter = (at: number): number[] =>
    at + 1 < nodes.length && !stays(at + 1) ? [at + 1, ...replacedAfter(at + 1)] : [];
  // What Markdown does not show, such as an empty line or an app's macro, keeps its place after the node before it.
  const invisibleAfter = (at: number): AdfNode[] =>
    replacedAfter(at).flatMap((each) => (shown[each] ? [] : (nodes[each] ?? [])));

  const patched = pieces.flatMap((piece, at) => {
    if (typeof piece === "number") return [nodes[piece] ?? [], invisibleAfter(piece)].flat();
    const text = piece.join("\n");
    const [only, ...others] = replacedAfter(Number(pieces[at - 1] ?? -1)).filter((each) => shown[each]);
    const old = others.length === 0 ? nodes[only ?? -1] : undefined;
    return (old && (withNewTicks(old, text) ?? refill(old, text, convert))) ?? convert(text).map(reuse);
  });
  return [...invisibleAfter(-1), ...patched];
}

/** The document that reads as `markdown`, with every node of `current` whose Markdown is unchanged. */
export function editDocument(current: AdfNode | undefined, markdown: string, maxLength?: number): AdfNode {
  const convert: Convert = (text) => markdownToAdf(text, maxLength).content ?? [];
  const content = patch(current?.content ?? [], markdown.replace(/\r\n?/g, "\n"), convert);
  return { type: "doc", version: 1, content };
}
