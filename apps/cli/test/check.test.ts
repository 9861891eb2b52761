import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { describe, expect, onTestFinished, test } from "vitest";
import { workspace } from "./support/cli.js";

const BACKLOG = [
  "Key,Summary,Description,Status,Ready",
  'A-1,Export invoices,"Acceptance criteria:\n- The file has one row per invoice",Open,yes',
  "A-2,Make search faster,,Open,no",
  "A-3,asdfghjkl,,Open,no",
  "A-4,Old work,,Done,no",
].join("\n");

/** An OpenAI-compatible server that passes every task except the one about search, for which it sends nonsense. */
async function modelConfig() {
  const server = createServer(async (request, response) => {
    const body = Buffer.concat(await request.toArray()).toString();
    const criteria = ["The file has one row per invoice"];
    const verdict = { verdict: "ready", score: 0.8, criteria, assumptions: [] };
    const content = body.includes("search faster") ? "Hmm." : JSON.stringify({ reply: verdict });
    const choices = [{ finish_reason: "stop", message: { role: "assistant", content } }];
    response.setHeader("content-type", "application/json");
    response.end(JSON.stringify({ choices, usage: { prompt_tokens: 900, completion_tokens: 100 } }));
  });
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => void server.close());
  const baseUrl = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;
  const prices = { local: { input: 10, output: 10 } };
  return { settings: { model: "local" }, llm: { provider: "openai", baseUrl, prices } };
}

describe("check", () => {
  test("reports the open tasks worst first, with no board or config", async () => {
    const { code, stdout, stderr } = await workspace({ "backlog.csv": BACKLOG }).run([
      "check",
      "backlog.csv",
    ]);
    expect(code).toBe(0);
    expect(stdout).toMatch(/A-3.*A-2.*“Make search faster”.*How long.*A-1.*1 ready, 1 unclear, 1 invalid/s);
    expect(stderr).toContain("1 closed task");
  });

  test("goes by rules without a config, even when a key is set", async () => {
    const { baseUrl } = (await modelConfig()).llm;
    const env = { ANTHROPIC_API_KEY: "dummy-key", ANTHROPIC_BASE_URL: baseUrl };
    expect(await workspace({ "backlog.csv": BACKLOG }, env).json(["check", "backlog.csv"])).toMatchObject([
      { id: "A-1", title: "Export invoices", verdict: "ready", score: expect.any(Number), questions: [] },
      {
        id: "A-2",
        verdict: "unclear",
        questions: expect.arrayContaining([expect.stringContaining("faster")]),
      },
      { id: "A-3", verdict: "invalid", score: 0, questions: [] },
    ]);
  });

  test("with a model, hides the file from it, gives the cost, and keeps the verdicts beside a failure", async () => {
    const project = workspace({ "backlog.csv": BACKLOG, ".joan-agents.json": await modelConfig() });
    const { code, stdout, stderr } = await project.run(["--json", "check", "backlog.csv"]);
    expect(code).toBe(1);
    expect(JSON.parse(stdout).map(({ verdict }) => verdict)).toEqual(["ready", null, "ready"]);
    expect(stderr).toMatch(/Cost: \$0\.05.*No verdict for 1 task \(A-2\)/s);
  });
});

describe("eval requirements", () => {
  test("scores the rules against the labels", async () => {
    const project = workspace({ "backlog.csv": BACKLOG });
    const result = await project.json(["eval", "requirements", "backlog.csv"]);
    expect(result).toMatchObject({ method: "rules", auc: 1, caught: 1, questioned: 0, ready: 1, unready: 3 });
    expect(result.cases.map(({ id }) => id)).toEqual(["A-1", "A-2", "A-3", "A-4"]);
    expect((await project.run(["eval", "requirements", "backlog.csv"])).stdout).toMatch(/AUC +1\.000/);
  });

  test("scores the configured model, with its cost", async () => {
    const cases = [true, false].map((ready, id) => ({ id, title: "Orders", ready }));
    const project = workspace({ "cases.json": cases, ".joan-agents.json": await modelConfig() });
    expect(await project.json(["eval", "requirements", "cases.json"])).toMatchObject({
      method: "local",
      auc: 0.5,
      caught: 0,
      spend: { calls: 2, costUsd: 0.02 },
    });
  });

  test("names the line of a missing label", async () => {
    const project = workspace({ "cases.csv": "title,ready\nOne,true\nTwo,\n" });
    const { code, stderr } = await project.run(["eval", "requirements", "cases.csv"]);
    expect(code).toBe(2);
    expect(stderr).toContain('Line 3: "ready" must be true or false');
  });
});
