// A made-up backlog: stories, change requests and bug reports, ready or not, of 0.1 to 5 KB and 1.5 KB on average.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const THINGS = ["invoice", "order", "customer", "payment", "report", "shipment", "refund"];

const paragraphs = (count, paragraph) =>
  Array.from({ length: count }, (_, at) => paragraph(at + 1)).join("\n\n");

const background = (thing, n, count) =>
  paragraphs(
    count,
    (at) =>
      `Support ticket ${n * 10 + at} came from a team that handles ${n + at} ${thing}s a week. They copy each one from the ` +
      `list into a spreadsheet, and then check the totals against \`${thing}_summary\` by hand. That takes them ` +
      `${at + 1} hours at the end of the month, and last quarter it put a wrong figure into the **audit pack**. See ` +
      `[the notes of the call](https://example.com/calls/${n}-${at}) for the columns that they use.`,
  );

const KINDS = [
  (thing, n) => ({
    title: `Improve the ${thing} page (${n})`,
    description: `Make the ${thing} page faster and more user-friendly, etc. Team ${n} asked for it.`,
  }),
  (thing, n) => ({
    title: `Export ${thing}s as CSV (${n})`,
    description: `As an accountant, I want to export ${thing}s as CSV, so that I can reconcile them.

${background(thing, n, 1 + (n % 5))}

## Acceptance criteria

- The ${thing} list has an Export button
- The file has a header row, and one row for each ${thing}
- An empty list gives a file with only the header`,
  }),
  (thing, n) => ({
    title: `Saving ${thing} ${n} with no lines throws a TypeError`,
    description: `## Steps to reproduce

1. Open ${thing} ${n} and remove every line
2. Press Save

\`\`\`
TypeError: Cannot read properties of undefined (reading 'amount')
${paragraphs(8 + (n % 23), (at) => `    at total${at} (src/${thing}/totals.ts:${at * 7}:${n % 40})`).replaceAll("\n\n", "\n")}
\`\`\`

## Expected

\`save()\` stores a total of 0 instead of throwing.

${background(thing, n, 1 + (n % 3))}`,
  }),
  (thing, n) => ({
    title: `Rethink how ${thing}s are archived (${n})`,
    description: `${background(thing, n, 3 + (n % 9))}\n\nMaybe we should archive old ones somehow? I am not sure what is best. TBD.`,
  }),
];

/** Gives the same tasks on every run, each with a different text. */
export function sampleTasks(count) {
  return Array.from({ length: count }, (_, at) => ({
    id: at + 1,
    ...KINDS[at % KINDS.length](THINGS[at % THINGS.length], at + 1),
  }));
}

/** Writes the small repository that those tasks are about: 70 files. */
export function writeSampleCode(root) {
  const parts = [
    "list",
    "totals",
    "export",
    "archive",
    "store",
    "page",
    "summary",
    "lines",
    "audit",
    "search",
  ];
  for (const thing of THINGS) {
    mkdirSync(join(root, "src", thing), { recursive: true });
    for (const part of parts) {
      const source = paragraphs(
        30,
        (at) =>
          `/** The ${part} of each ${thing}. */\nexport function ${part}${at}(${thing}s) {\n  return ${thing}s.map((${thing}) => ${thing}.amount * ${at});\n}`,
      );
      writeFileSync(join(root, "src", thing, `${part}.ts`), source);
    }
  }
}
