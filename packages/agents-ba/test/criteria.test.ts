import { describe, expect, test } from "vitest";
import { byRules } from "./support.js";

const CHANGE = "The change is made as the task describes.";
const [FIRST, SECOND] = ["The file has a header row", "Drafts are left out"];

describe("criteria are taken as people write them", () => {
  test.each([
    `## Acceptance criteria\n- [x] AC-1: ${FIRST}\n- [ ] AC-2: ${SECOND}`,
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
      "Given no invoices When I export Then I see a message",
      "**Given** a draft **When** I export **Then** it is left out **And** I am told",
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
    "Resultado esperado: Se abre el diálogo\n\nResultado actual: No se abre el diálogo",
    ["Se abre el diálogo"],
  ],
  ["Steps: sign in. Expected: the dashboard opens. Actual: a white page.", ["the dashboard opens."]],
  [`**Expected**\n- ${FIRST}\n- ${SECOND}`, [FIRST, SECOND]],
  [`Expected results:\n\n${FIRST}.\nTested with the old printer.\n\nBuild 4.2.1`, [CHANGE, `${FIRST}.`]],
  [`- ${FIRST}\n- ${SECOND}`, [FIRST, SECOND]],
  [
    "Acceptance criteria:\n- Blocks ISO-8859 uploads with an error",
    ["Blocks ISO-8859 uploads with an error"],
  ],
  [
    "Acceptance criteria:\n- Totals are hidden\n  - except for admins\n- These never appear:\n  - Drafts\n  - Credit notes",
    [
      "Totals are hidden (except for admins)",
      "These never appear: Drafts",
      "These never appear: Credit notes",
    ],
  ],
  ["What goes wrong today:\n- The header row is missing\n- Drafts are in the file", [CHANGE]],
  ["The list shows number and total. It should also show the due date of each invoice.", [CHANGE]],
  [
    "Done when:\n- The total is 2*3*4, as in [the spec](https://example.com/a?b=1)",
    ["The total is 2*3*4, as in the spec (https://example.com/a?b=1)"],
  ],
])("only what is listed or labelled in %j is a criterion", async (description, criteria) => {
  expect((await byRules("Export", description)).criteria).toEqual(criteria);
});

test("the boxes below the empty fields of a stock template are no criteria", async () => {
  const form = [
    "**Is your feature request related to a problem? Please describe.**",
    "**Describe the solution you'd like**",
    "- [ ] Willing to submit a pull request for this\n- [ ] Needs a change to the documentation",
  ];
  expect((await byRules("Export invoices", form.join("\n\n"))).verdict).toBe("unclear");
});

test("a long nested list is kept whole", async () => {
  const items = Array.from(
    { length: 14 },
    (_, at) => `Column ${at} holds ${"a long value ".repeat(7)}as text`,
  );
  const description = `Acceptance criteria:\n- All columns are there\n${items.map((item) => `  - ${item}\n`).join("")}`;
  expect((await byRules("Export", description)).criteria).toEqual(
    items.map((item) => `All columns are there (${item})`),
  );
});
