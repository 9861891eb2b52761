// Random Markdown that is dense in what the parsers look for.
import fc from "fast-check";

const HASH = "0123456789abcdef";

const FRAGMENTS = [
  ["\n", "\n", "\n\n", "\n\n", "\r\n", "\r", " ", " ", "  ", "    ", "\t", "\u00a0", "\u2028", "\ufeff"],
  ["*", "**", "_", "__", "~~", "`", "``", "```", "~~~", "````", "`".repeat(45), "~".repeat(45), "\\"],
  [
    "- ",
    "* ",
    "+ ",
    "1. ",
    "2) ",
    "999999999. ",
    "> ",
    "# ",
    "## ",
    "---",
    "===",
    "***",
    "| ",
    "[ ] ",
    "[x] ",
  ],
  ["[", "]", "(", ")", "![", "](", "](u)", "]: u", "<", ">", "<!--", "-->", "<pre>", "<img src=u>", "!", "#"],
  [
    "&amp;",
    "&#10;",
    "&#64;",
    "&#96;",
    "&#0;",
    "&lt;",
    "&nbsp;",
    "\0",
    "\u202e",
    "\u0301",
    "\ud83d",
    "👍",
    "导出",
  ],
  ["a", "word", "x_y", "7", ".", ":", "?", "@", "@bob", "https://example.test/a_b", "<https://example.test>"],
  [
    "@approve-plan",
    "@revise-plan",
    "approve-plan",
    "DEV-9: ",
    "AC-1: ",
    "(depends: DEV-1)",
    "(",
    "depends: DEV-7)",
  ],
  [
    "\n## Sub-Tasks\n",
    "\n## Branch Name\n",
    "\n### Testing\n",
    "Change: ",
    "Covers: AC-9",
    "Suggested answer: ",
  ],
  [
    "\n## Implementation Plan\n",
    "**Branch:** ",
    "\n- [ ] DEV-1: ",
    `\njoan-agents · v1 · plan · id ${HASH} · input ${HASH}`,
  ],
];

const fragment = fc.oneof(
  fc.string({ unit: "binary", maxLength: 2 }),
  ...FRAGMENTS.map((group) => ({ arbitrary: fc.constantFrom(...group), weight: 4 })),
);

/** Up to `count` fragments. */
export const fragments = (count: number) => fc.array(fragment, { maxLength: count, size: "max" });

export const markdown = (count = 25) => fragments(count).map((parts) => parts.join(""));

/** Text that an agent may return: not blank, and within the schemas' limits. */
export const agentText = (count = 12) =>
  markdown(count)
    .map((text) => text.slice(0, 1000))
    .filter((text) => text.trim() !== "");
