/** The task that the demo follows to the end. */
export const FEATURE = {
  title: "Export invoices as CSV",
  description:
    "As an accountant, I want to export invoices, so that I can close the month. The columns are TBD.",
};

export const OTHER_TASKS = [
  {
    title: "Discounts are a few cents short",
    description: `Steps to reproduce: call \`applyDiscount(1999, 10)\`.

Actual result: it returns 1809.

Expected result: it returns 1799, which is 10% off, rounded to the nearest cent.`,
  },
  { title: "Make the customer list faster and more user-friendly" },
  { title: "asdfgh jkl qwrtz" },
];

export const ANSWER = `1. \`GET /invoices.csv\` returns a header row, then one row for each invoice in \`listInvoices\`.
2. The columns are number, customer, date and total.
3. The export must include paid and unpaid invoices.`;

export const FEEDBACK = "Also test the export of an empty invoice list.";
