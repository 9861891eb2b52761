import { businessAnalyst } from "@joan-agents/agents-ba";
import { scripted } from "@joan-agents/llm";
import { expect, test } from "vitest";
import { briefOf, freeMeter } from "./support.js";

test("a model's Ready verdict that drops a listed criterion goes back for repair", async () => {
  const criteria = ["The file has a header row", "Amounts have two decimals", "Drafts are left out"];
  const ready = { verdict: "ready", score: 0.9, criteria, assumptions: [] };
  const model = scripted([{ ...ready, criteria: criteria.slice(0, 1) }, ready]);
  const brief = briefOf("Export invoices", `Acceptance criteria:\n- ${criteria.join("\n- ")}`);

  expect(await businessAnalyst({ model }).analyse(brief, { meter: freeMeter })).toEqual(ready);
  expect(model.calls[1]?.messages.at(-1)?.text).toMatch(/two decimals.*Drafts are left out/s);
});
