export { markdownToAdf } from "../adf/from-markdown.js";
export type { AdfMark, AdfNode } from "../adf/node.js";
export { adfToMarkdown } from "../adf/to-markdown.js";
export { isCriteriaHeading } from "./sections.js";
export { isList, type Node, parseBlocks, parseInline, splitLines, textOf } from "./tree.js";
