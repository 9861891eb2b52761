import { checkBoard } from "@joan-agents/core/testing";
import { expect, it } from "vitest";
import { open } from "./support.js";

it("passes the conformance kit", async () => {
  const { passed } = await checkBoard(open());
  expect(passed).toEqual(
    expect.arrayContaining([
      "attachments",
      "search in comments",
      "documents",
      "repeated comments",
      "imports",
      "watching",
      "changes",
    ]),
  );
});
