export { isCriteriaHeading } from "./sections.js";
export { isList, type Node, parseBlocks, parseInline, splitLines, textOf } from "./tree.js";
