const describeExport = (columns: string): string => `Blocked by T-2: the totals must be right first.

Acceptance criteria:
- \`GET /invoices.csv\` returns one row for each invoice, with the columns ${columns}.
- The invoice export is fast.`;

/** The task that the demo follows to its hand-over. */
export const FEATURE = { title: "Export invoices as CSV", description: describeExport("TBD") };

/** The task that blocks it, which the demo builds. */
export const BLOCKER = {
  title: "Discounts are a few cents short",
  description: `Steps to reproduce: call \`applyDiscount(1999, 10)\`.

Actual result: it returns 1809.

Expected result: \`applyDiscount(1999, 10)\` returns 1799, rounded to the nearest cent.`,
};

export const OTHER_TASKS = [
  { title: "Make the customer list faster and more user-friendly" },
  { title: "asdfgh jkl qwrtz" },
  // Its plan changes the same file as the export's.
  {
    title: "Mark an invoice as paid",
    description: `Acceptance criteria:
- \`markPaid(number)\` sets \`paid\` to true on that invoice, and \`listInvoices()\` then shows it.
- \`markPaid\` throws an error that names the number when there is no such invoice.`,
  },
];

export const COLUMNS = "number, customer, date and total";
export const FILLED_IN = describeExport(COLUMNS);
export const ANSWER = "2. It takes under 2 seconds for 10,000 invoices.";
/** A model's questions differ from run to run, so these answers name no question by its number. */
export const ANSWER_TO_MODEL =
  "The export takes under 2 seconds for 10,000 invoices. I accept your other suggestions.";
export const LATER_ANSWER = "I accept your suggestions. Where you made none, choose the simplest behaviour.";
export const APPROVAL = "Looks good, @approve-plan. Please quote customer names that hold a comma.";
