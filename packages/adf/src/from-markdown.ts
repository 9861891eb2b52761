import { randomUUID } from "node:crypto";
import { contentOf, isLineBreak } from "@joan-agents/core/internal";
import { isList, type Node, parseBlocks, textOf } from "@joan-agents/core/markdown";
import { type AdfMark, type AdfNode, SOURCE_NOTICE } from "./node.js";
import { adfToMarkdown } from "./to-markdown.js";

/** What holds a block. Atlassian's schema allows fewer kinds of block in a list item, and fewer still in a quote. */
type Place = "top" | "item" | "quote";

const BOX = /^\[([ xX])\](?:\s+|$)/;
const MARKS: Record<string, string> = { strong: "strong", em: "em", s: "strike" };

const text = (words: string, marks: AdfMark[] = []): AdfNode[] =>
  words ? [{ type: "text", text: words, ...(marks.length > 0 && { marks }) }] : [];
const paragraph = (content: AdfNode[] = []): AdfNode => ({ type: "paragraph", content });
const document = (content: AdfNode[]): AdfNode => ({ type: "doc", version: 1, content });
const localId = (): string => randomUUID().slice(-12);

function codeBlock(code: string, language?: string): AdfNode {
  return { type: "codeBlock", ...(language && { attrs: { language } }), content: text(code) };
}

function inline(nodes: Node[], marks: AdfMark[] = []): AdfNode[] {
  const adding = (mark: AdfMark): AdfMark[] => [...marks.filter(({ type }) => type !== mark.type), mark];
  return nodes.flatMap((node) => {
    if (isLineBreak(node)) return { type: "hardBreak" };
    if (node.type === "code_inline") {
      // Code can have no mark but a link. Struck code stays struck, so that it does not come alive.
      if (marks.some(({ type }) => type === "strike")) return text(node.text, marks);
      return text(node.text, [{ type: "code" }, ...marks.filter(({ type }) => type === "link")]);
    }
    if (node.type === "link" || node.type === "image") {
      const linked = node.detail ? adding({ type: "link", attrs: { href: node.detail } }) : marks;
      return node.children.length > 0 ? inline(node.children, linked) : text(node.detail, linked);
    }
    const type = MARKS[node.type];
    return type ? inline(node.children, adding({ type })) : text(node.text, marks);
  });
}

/** Whether each item is a box with one paragraph, and at most such lists below it. A task item can hold no more. */
function isChecklist({ type, children }: Node): boolean {
  const isTask = ({ children: [lead, ...rest] }: Node): boolean =>
    lead?.type === "paragraph" &&
    BOX.test(lead.source) &&
    lead.children[0]?.type === "text" &&
    rest.every(isChecklist);
  return type === "bullet_list" && children.every(isTask);
}

function taskList({ children }: Node): AdfNode {
  const content = children.flatMap(({ children: [lead, ...rest] }) => {
    const [first, ...others] = lead?.children ?? [];
    const state = BOX.exec(lead?.source ?? "")?.[1] === " " ? "TODO" : "DONE";
    const words = [...text(first?.text.replace(BOX, "") ?? ""), ...inline(others)];
    return [
      { type: "taskItem", attrs: { localId: localId(), state }, content: words },
      ...rest.map(taskList),
    ];
  });
  return { type: "taskList", attrs: { localId: localId() }, content };
}

function list(node: Node, place: Place): AdfNode {
  if (place !== "quote" && isChecklist(node)) return taskList(node);
  const content = node.children.map(({ children }) => {
    const inner = blocks(children, "item");
    const startsInText = inner[0]?.type === "paragraph" || inner[0]?.type === "codeBlock";
    return { type: "listItem", content: startsInText ? inner : [paragraph(), ...inner] };
  });
  if (node.type === "bullet_list") return { type: "bulletList", content };
  return { type: "orderedList", ...(node.detail && { attrs: { order: Number(node.detail) } }), content };
}

function table({ children }: Node): AdfNode {
  const cell = ({ type, children }: Node): AdfNode => ({
    type: type === "th" ? "tableHeader" : "tableCell",
    content: [paragraph(inline(children))],
  });
  const rows = children.flatMap((section) => section.children);
  return {
    type: "table",
    content: rows.map((row) => ({ type: "tableRow", content: row.children.map(cell) })),
  };
}

function blocks(nodes: Node[], place: Place): AdfNode[] {
  return nodes.flatMap((node): AdfNode | AdfNode[] => {
    if (isList(node)) return list(node, place);
    switch (node.type) {
      case "heading":
        if (place !== "top") return paragraph(inline(node.children, [{ type: "strong" }]));
        return {
          type: "heading",
          attrs: { level: node.markup[0] === "#" ? node.markup.length : node.markup === "=" ? 1 : 2 },
          content: inline(node.children),
        };
      case "hr":
        return place === "top" ? { type: "rule" } : [];
      case "fence":
      case "code_block":
        return codeBlock(node.text.replace(/\n$/, ""), node.detail.trim().split(/\s/)[0]);
      case "blockquote": {
        if (place === "quote") return blocks(node.children, place);
        // As code, a quoted command is still no command.
        if (place === "item") return codeBlock(textOf(node).trimEnd());
        const content = blocks(node.children, "quote");
        return content.length > 0 ? { type: "blockquote", content } : [];
      }
      case "table":
        return place === "top" ? table(node) : paragraph(text(textOf(node)));
      default:
        return paragraph(inline(node.children));
    }
  });
}

/**
 * Markdown as a document that is valid by Atlassian's schema, and that `adfToMarkdown` reads back with the same words
 * and fingerprint. Text that would come back changed, or whose JSON would pass `maxLength`, is kept as source in a code
 * block, which takes at most twice the text's length and 200 more.
 */
export function markdownToAdf(markdown: string, maxLength = Number.POSITIVE_INFINITY): AdfNode {
  // JSON spells each of these in six characters.
  const source = markdown.replace(/\r\n?/g, "\n").replace(/(?![\t\n\x7f-\x9f])[\p{Cc}\p{Cs}]/gu, "\ufffd");
  const plain = parseBlocks(source);
  const meaning = contentOf(source, false);
  for (const tree of source.includes("|") ? [parseBlocks(source, { tables: true }), plain] : [plain]) {
    const formatted = document(blocks(tree, "top"));
    if (JSON.stringify(formatted).length > maxLength) continue;
    if (contentOf(adfToMarkdown(formatted), false) === meaning) return formatted;
  }
  return document([codeBlock(SOURCE_NOTICE + source, "markdown")]);
}
