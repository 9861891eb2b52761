import { boardClient } from "@joan-agents/core";
import { expect, test } from "vitest";
import { team } from "./support/team.js";

const OWN = "https://code.example/team/shop";

function publicBoard(remotes: string[], { own = [OWN], isDeclared = false } = {}) {
  const t = team();
  t.add({});
  const board = { ...t.board, isPublic: async () => true, repositoryUrls: async () => own };
  Object.assign(t.repository, { remoteUrls: async () => remotes, public: isDeclared });
  return { t, board, run: () => t.run({ board }) };
}

test.each([
  ["another repository", ["https://code.example/team/product.git"], {}],
  ["the same name on another host", ["https://intranet.example/team/shop"], {}],
  ["no remote", [], {}],
  ["the board's own code, which only members can read", [OWN], { own: [] }],
])("a public board gets no plan from a checkout of %s", async (_, remotes, options) => {
  const { t, board, run } = publicBoard(remotes, options);
  await expect(run()).rejects.toThrow("codebase.public");
  expect(t.last("1")).not.toContain("src/invoices.ts");
  const client = boardClient({ board, repository: t.repository });
  await expect(client.assignment("1")).rejects.toThrow("codebase.public");
  await expect(client.submit("1", { version: "", method: "mcp", answer: "" })).rejects.toThrow(
    "codebase.public",
  );
});

test.each([
  ["its own repository over HTTPS", ["https://pat@code.example/Team/shop.git/"], {}],
  ["its own repository over SSH", ["git@code.example:team/shop.git"], {}],
  ["code that is declared public", ["https://code.example/team/product"], { isDeclared: true }],
])("a public board gets a plan from %s", async (_, remotes, options) => {
  const { t, run } = publicBoard(remotes, options);
  await run();
  expect(t.last("1")).toContain("@approve-plan");
});
