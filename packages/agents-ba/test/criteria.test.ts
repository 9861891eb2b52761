import { describe, expect, test } from "vitest";
import { byRules } from "./support.js";

const CHANGE = "The change is made as the task describes.";
const FAULT = "The fault that the task describes no longer occurs.";
const [FIRST, SECOND] = ["The file has a header row", "Drafts are left out"];

describe("criteria are taken as people write them", () => {
  test.each([
    `## Acceptance criteria\n- [x] AC-1: ${FIRST}\n- [ ] AC-2: **Drafts** are left out`,
    `h3. Acceptance Criteria\n# ${FIRST}\n# ${SECOND}\n\nh3. Notes\nAsk finance.`,
    `*Acceptance criteria:*\n# ${FIRST}\n## ${SECOND}`,
    `AC1: ${FIRST}\n\n**AC-2:** ${SECOND}`,
    `## Acceptance criteria\n\n### The file\n${FIRST}\n\n### Its rows\n${SECOND}\n\n## Timing\nBefore the audit.`,
    `**Acceptance criteria**\n\n${FIRST}\n\n${SECOND}`,
    `**Acceptance criteria**\n\n**The file**\n${FIRST}\n\n**Its rows**\n${SECOND}`,
    `### Checks\n- [x] I have searched the issues\n\n### Work\n- [ ] ${FIRST}\n- [ ] ${SECOND}`,
    `Blocked by T-2: the totals must be right first.\n\nAcceptance criteria:\n- ${FIRST}\n- ${SECOND}`,
    `Acceptance criteria:\n- ${FIRST}\n- ${SECOND}\n- Depends on #12`,
  ])("%j", async (description) => {
    expect((await byRules("[Feature]: Export", description)).criteria).toEqual([FIRST, SECOND]);
  });

  test("scenarios, each as one", async () => {
    const description = [
      "Scenario: no invoices\nGiven no invoices\nWhen I export\nThen I see a message",
      "**Scenario 2: drafts**\n**Given** a draft\n**When** I export\n**Then** it is left out\n**And** I am told",
    ];
    expect((await byRules("Export", description.join("\n\n"))).criteria).toEqual([
      "Given no invoices, when I export, then I see a message",
      "Given a draft, when I export, then it is left out, and I am told",
    ]);
  });

  test("a list that is too long says how much was left out", async () => {
    const list = Array.from({ length: 40 }, (_, at) => `- Column ${at} is shown`).join("\n");
    const { criteria } = await byRules("Columns", `Acceptance criteria:\n${list}`);
    expect(criteria).toHaveLength(30);
    expect(criteria.at(-1)).toContain("11 further");
  });
});

test.each([
  [
    "El botón Pagar no abre el diálogo",
    "Resultado esperado: Se abre el diálogo\n\nResultado actual: No se abre el diálogo\n\nPasos a seguir\n\n1. Pulsar Pagar",
    ["Se abre el diálogo."],
  ],
  [
    "Kasse zeigt eine leere Seite",
    "Wenn ich auf Bezahlen klicke, bleibt die Seite leer und es erscheint nach 3 Sekunden ein Fehler.",
    [CHANGE],
  ],
  [
    "Missing way to sort by `due_date`",
    "It would be useful if `listInvoices` took a field to sort by.",
    [CHANGE],
  ],
  [
    "Due dates",
    "The list shows number and total. Add a column with the due date of each invoice.",
    [CHANGE, "Add a column with the due date of each invoice."],
  ],
  [
    "slugify() crashes on empty input",
    "```\n>>> slugify('')\nIndexError: out of range\n```\nIt reads `value[0]`, so we should check that. `slugify('')` should return an empty string.",
    [FAULT, "`slugify('')` should return an empty string."],
  ],
])(
  "none is invented for %s: the author is quoted, or the task pointed at",
  async (title, description, criteria) => {
    expect((await byRules(title, description)).criteria).toEqual(criteria);
  },
);
