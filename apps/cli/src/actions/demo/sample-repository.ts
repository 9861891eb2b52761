const totals = (discounted: string): string => `const VAT_RATE = 0.2;

export function applyDiscount(cents, percent) {
  return ${discounted};
}

export function invoiceTotal(lines) {
  const net = lines.reduce((sum, line) => sum + applyDiscount(line.cents, line.discount ?? 0), 0);
  return Math.round(net * (1 + VAT_RATE));
}
`;

const TOTALS_TEST = `import assert from "node:assert/strict";
import { test } from "node:test";
import { applyDiscount } from "../src/totals.js";

test("takes a discount off", () => {
  assert.equal(applyDiscount(1000, 10), 900);
});
`;

/** A small billing service for the Architect to read, by path. */
export const SAMPLE_REPOSITORY: Record<string, string> = {
  "package.json": `{
  "name": "ledgerly",
  "private": true,
  "type": "module",
  "scripts": { "test": "node --test" }
}
`,
  "README.md": `# Ledgerly

A small billing service. Amounts are whole cents.
`,
  "src/invoices.js": `import { invoiceTotal } from "./totals.js";

const invoices = [];

export function createInvoice(customer, lines) {
  const invoice = { number: invoices.length + 1, customer, lines, date: new Date(), paid: false };
  invoices.push(invoice);
  return invoice;
}

export function listInvoices() {
  return invoices.map((invoice) => ({ ...invoice, total: invoiceTotal(invoice.lines) }));
}
`,
  "src/totals.js": totals("cents - Math.floor(cents / 100) * percent"),
  "src/routes.js": `import { listCustomers } from "./customers.js";
import { listInvoices } from "./invoices.js";

export const routes = {
  "GET /invoices": () => Response.json(listInvoices()),
  "GET /customers": () => Response.json(listCustomers()),
};
`,
  "src/customers.js": `const customers = [];

export function addCustomer(name, email) {
  customers.push({ name, email });
}

export function listCustomers() {
  return [...customers];
}
`,
  "test/invoices.test.js": `import assert from "node:assert/strict";
import { test } from "node:test";
import { createInvoice, listInvoices } from "../src/invoices.js";

test("lists an invoice with its total", () => {
  createInvoice("Example Ltd", [{ cents: 1000 }]);
  assert.equal(listInvoices()[0].total, 1200);
});
`,
  "test/totals.test.js": TOTALS_TEST,
};

/** The developer's part: the fix for the discounts, and then its test. */
export const FIX = {
  "src/totals.js": totals("Math.round(cents * (1 - percent / 100))"),
};
export const REGRESSION_TEST = {
  "test/totals.test.js": `${TOTALS_TEST}
test("rounds a discount to the nearest cent", () => {
  assert.equal(applyDiscount(1999, 10), 1799);
});
`,
};
