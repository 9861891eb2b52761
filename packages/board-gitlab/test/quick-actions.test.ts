import { runAgents } from "@joan-agents/core";
import fc from "fast-check";
import { expect, test } from "vitest";
import { normalisedText } from "../../core/src/markdown/normalised.js";
import { safeBlocks } from "../../core/src/markdown/safe.js";
import { parseBlocks } from "../../core/src/markdown/tree.js";
import { fixedAgents } from "../../core/src/testing/agents.js";
import { contentOf } from "../../core/src/thread/fingerprint.js";
import { escapeQuickActions } from "../src/quick-actions.js";
import { extractActions } from "./support/quick-actions.js";
import { setUp } from "./support/server.js";

const words = (text: string) => normalisedText(parseBlocks(text));

test("no Markdown runs an action once escaped, and its fingerprint stays", () => {
  const line = fc.constantFrom(
    ...["/close", "/CLOSE ", "/label ~x", "/shrug `a", "/cl\rose", "\r/close", "/api/users", "\\/close"],
    ...["", "", "", "text", "a `b", "c` d", "[a](", "b)", "# Head", "===", "a | b", "-|-", "> quote", ">>>"],
    ...["```", "```", "````", "``` a`b", "~~~", "  ```", "    ```", "- ```", "> ```", "- item", "1. item"],
    ...["<div>", "</div>", "<!--", "-->", "<pre>", "</pre>", "\ufeff```", "\u00a0"],
  );
  const text = fc
    .tuple(fc.array(line, { maxLength: 12, size: "max" }), fc.constantFrom("\n", "\r\n"))
    .map(([lines, end]) => `${lines.join(end)}\n/close\nEnd`);
  fc.assert(
    fc.property(text, (markdown) => {
      const escaped = escapeQuickActions(markdown);
      const { actions, stored } = extractActions(escaped);
      expect(actions).toEqual([]);
      expect(words(stored)).toBe(words(markdown));
      const byAgent = safeBlocks(markdown);
      expect(contentOf(extractActions(escapeQuickActions(byAgent)).stored, false)).toBe(
        contentOf(byAgent, false),
      );
      expect(escapeQuickActions(stored)).toBe(stored);
    }),
    { seed: 1, numRuns: 1000 },
  );
});

test("paths, code blocks, quotes and lists are posted as they are", async () => {
  const { gitlab, board } = await setUp();
  const body = "/api/users fails\n\n```\n/close\n```\n\n> /close\n\n- /close";
  expect((await board.addComment(gitlab.addIssue(), { body, idempotencyKey: "k" })).body).toBe(body);
});

test("a comment, a new description and an edited one run nothing, though the server would", async () => {
  const { gitlab, board } = await setUp();
  const column = { id: "To Do", name: "To Do" };
  const { id, description } = await board.createTask({ title: "Bot", description: "Type\n/close", column });
  await board.editTask(id, { description: `${description}\n\n/assign @dev` });
  const { body } = await board.addComment(id, { body: "/close", idempotencyKey: "k" });
  expect([body, gitlab.issue(id).description]).toEqual(["\\/close", "Type\n\\/close\n\n\\/assign @dev"]);
  expect(gitlab.state.actions).toEqual([]);

  gitlab.addIssue({ description: "Type\n/close" });
  expect(gitlab.state.actions).toEqual(["/close"]);
});

test("a hand-over writes back a person's action lines without running them or planning again", async () => {
  const { gitlab, board } = await setUp();
  const id = gitlab.addIssue();
  // As after an import or an e-mail, which store such lines.
  gitlab.issue(id).description = "Add these commands:\r\n/close\r\n\r\nand `one\r\n/move a/b` more";
  gitlab.comment(id, "CSV, please");
  await board.create({ columns: ["To Do", "Analyse", "Development"], tags: [] });
  const pass = () => runAgents({ board, agents: fixedAgents });
  await pass();
  await pass();
  gitlab.comment(id, "@approve-plan");
  await pass();

  const task = await board.getTask(id);
  expect(task).toMatchObject({ column: "Development", closed: false });
  expect(task.description).toMatch(/^Add these commands:\n\\\/close\n\nand `one\n \/move a\/b` more\n\n---/);
  expect(gitlab.state.actions).toEqual([]);
  gitlab.requests.length = 0;
  await runAgents({ board, agents: fixedAgents, taskId: id });
  expect(gitlab.requests.filter(({ method }) => method !== "GET")).toEqual([]);
});

test("a split makes child tasks, and no action in the model's text runs", async () => {
  const { gitlab, board } = await setUp();
  await board.create({ columns: ["To Do", "Analyse", "Development"], tags: [] });
  const taskId = gitlab.addIssue();
  const parts = [
    { title: "Rows", description: "Write them\n/close", dependsOn: [] },
    { title: "Button", description: "/assign @dev", dependsOn: [1] },
  ];
  const recommendation = { kind: "split", reason: "Two things\n\n/close", tasks: [], parts };
  const analyse = async () => ({ verdict: "unclear", score: 0.3, questions: [], recommendation });
  const pass = () => runAgents({ board, agents: [{ role: "ba", method: "model", analyse }], taskId });
  await pass();
  gitlab.comment(taskId, "@approve-split");
  await pass();

  expect((await board.getRelations(taskId)).children).toEqual(["2", "3"]);
  expect(gitlab.issue(2).description).toContain("/close");
  expect(gitlab.state.actions).toEqual([]);
});
