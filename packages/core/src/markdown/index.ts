export { isCriteriaHeading } from "./sections.js";
export { type Node, parseBlocks, parseInline, textOf } from "./tree.js";
