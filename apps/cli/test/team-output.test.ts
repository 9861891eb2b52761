import { expect, test } from "vitest";
import { team } from "../../../packages/core/test/support/team.js";
import { describeFigures } from "../src/actions/report.js";
import { describeConflicts } from "../src/output/build-status.js";

test("a file in which several plans collide is named once", () => {
  const conflicts = ["T-1", "T-2"].map((key) => ({ id: key, key, files: ["a.ts"] }));
  expect(describeConflicts(conflicts)).toEqual(["collides with T-1, T-2 in a.ts"]);
});

test("the report does not call a model without a price free", async () => {
  const cost = { totalUsd: 0, perPlannedTaskUsd: 0, unpricedTokens: 500, tasks: [] };
  const text = describeFigures({ ...(await team().client.report()), cost });
  expect(text).toMatch(/Cost +not known: 500 tokens/);
});
