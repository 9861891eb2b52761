import { expect, test, vi } from "vitest";
import { printVerificationWithoutText } from "../src/output/no-task-text.js";
import { secretMask } from "../src/output/secrets.js";

test.each([
  ["STRIPE_KEY", "0a1b2c3d4e5f6a7b", true],
  ["SECRET_KEY_BASE", "0a1b2c3d4e5f6a7b", true],
  ["GITHUB_TOKEN_READ", "0a1b2c3d4e5f6a7b", true],
  ["MONGODB_URI", "mongodb+srv://shop:hunter2222@db", true],
  ["SSH_KEY", "/home/a1b2/.ssh/id_ed25519", false],
  ["SORT_KEY", "created_at_descending", false],
])("%s=%s is masked: %s", (name, value, isMasked) => {
  expect(secretMask({ [name]: value })(value) !== value).toBe(isMasked);
});

test("a check without task text still tells of concerns, unread files and changed requirements", () => {
  const result = vi.fn();
  printVerificationWithoutText(
    { result },
    {
      ...{
        ok: true,
        task: { key: "#1" },
        criteria: [],
        unconfirmed: [],
        deleted: [],
        untouched: [],
        unplanned: [],
      },
      ...{
        concerns: [{ reason: "Private" }],
        unread: ["private.csv"],
        outside: [],
        hidden: 1,
        requirementsChanged: true,
      },
    },
  );
  const text = result.mock.calls[0][1]();
  expect(text).toMatch(/requirements have changed.*Concerns outside the criteria: 1.*not read: 2/s);
  expect(text).not.toMatch(/private/i);
});
