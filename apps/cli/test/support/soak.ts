/** Set `JOAN_AGENTS_SOAK` for the full-size runs. A number above 1 is also their seed. */
export const SOAK = Boolean(process.env.JOAN_AGENTS_SOAK);

/** Whole numbers below a bound, the same for each seed. */
export function seededRandom(seed = Number(process.env.JOAN_AGENTS_SOAK) || 1) {
  let state = seed;
  return (bound: number) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * bound);
  };
}

/** A repository for the plans. */
export const REPOSITORY = {
  "package.json": { name: "shop", scripts: { test: "node --test" } },
  "src/invoices.js": "export function exportInvoices(invoices) {\n  return invoices.join();\n}\n",
  "test/invoices.test.js": 'import { exportInvoices } from "../src/invoices.js";\n',
};

/** What the analyst that needs no model finds complete. */
export const COMPLETE = `As an accountant, I want to export the invoices of one month as a CSV file, so that I can load them into our ledger.

## Acceptance criteria

- The invoice list has an Export button that downloads a CSV file.
- The file has a header row and one row for each invoice, with its number, date and total.
- A month with no invoices gives a file with only the header row.`;
