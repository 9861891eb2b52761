export { markdownToAdf } from "./from-markdown.js";
export type { AdfMark, AdfNode } from "./node.js";
export { adfToMarkdown } from "./to-markdown.js";
