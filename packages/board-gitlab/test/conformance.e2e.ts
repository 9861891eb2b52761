import { readFileSync } from "node:fs";
import { join } from "node:path";
import { all } from "@joan-agents/core/adapter";
import { checkBoard } from "@joan-agents/core/testing";
import { expect, test } from "vitest";
import definition from "../src/index.js";
import { setUp } from "./support/server.js";

const failing = (reply) => async () => {
  const { gitlab, board } = await setUp();
  gitlab.intercept = () => reply;
  return board;
};

test("passes the conformance kit on the free tier, with a project's token", async () => {
  const { gitlab, board, open } = await setUp({ token: "token-project_77_bot_1a2b" });
  const report = await checkBoard(board, {
    closeTask: (id) => Object.assign(gitlab.issue(id), { state: "closed" }),
    commentAsPerson: gitlab.comment,
    attach: (id, file, place) =>
      place === "task"
        ? gitlab.edit(id, `${gitlab.issue(id).description}\n\n${gitlab.upload(file)}`)
        : gitlab.comment(id, gitlab.upload(file)),
    failures: {
      auth: () => open({ token: "revoked" }),
      forbidden: () => open({ token: "token-stranger" }),
      "rate-limited": failing({ status: 429, body: "Retry later" }),
      unavailable: failing({ status: 502, body: "" }),
    },
  });
  expect(report.passed).toEqual(
    expect.arrayContaining([
      "attachments",
      "webhooks",
      "changes",
      "closing",
      "relations",
      "search",
      "search in comments",
      "mentions",
    ]),
  );
});

const reference = process.env.JOAN_AGENTS_REFERENCE;

test.skipIf(!reference)("the requests and the stub's replies keep to GitLab's API description", async () => {
  const { paths, definitions } = JSON.parse(readFileSync(join(reference, "gitlab.openapi.json"), "utf8"));
  const resolve = (schema) => definitions[(schema.items ?? schema).$ref.split("/").at(-1)];
  const { gitlab, board, apiUrl } = await setUp();
  gitlab.state.paid = true;
  const [column, tag] = ["To Do", "Ready"].map((name) => ({ id: name, name }));
  const parentId = gitlab.addIssue({ confidential: true });
  const { id } = await board.createTask({ title: "Part", description: "Text", column, parentId });
  gitlab.comment(id, "Hello");
  await board.editTask(id, { title: "New", description: "New" });
  await board.moveTask(id, { id: "Analyse", name: "Analyse" });
  await board.linkTask(id, { kind: "blocker", taskId: parentId });
  await board.listComments(id);
  await all(board.listTasks({ tag }));
  await board.searchTasks({ words: ["New"], limit: 5, skipComments: true });
  await board.listChanges((await board.listChanges(undefined)).asOf);
  await board.closeTask(id);
  await board.diagnose();
  await definition.discover({ apiUrl }, { env: { GITLAB_TOKEN: "token-agent" } });

  function expectFields(value, { properties }, where: string, typed: boolean) {
    for (const [name, field] of Object.entries(value)) {
      expect(Object.keys(properties), where).toContain(name);
      const { type, enum: allowed } = properties[name];
      if (allowed) expect(allowed, where).toContain(field);
      // In replies the description calls a field a string whenever its type was not declared.
      if (field === null || !type || (!typed && type === "string")) continue;
      const actual = Array.isArray(field) ? "array" : Number.isInteger(field) ? "integer" : typeof field;
      expect(actual, `${where} ${name}`).toBe(type);
    }
  }

  const undescribed = new Set();
  for (const { route, query, body, reply } of gitlab.requests.filter((each) => each.route)) {
    const [method, path] = route.split(" ");
    const operation = paths[`/api/v4${path}`]?.[method.toLowerCase()];
    const entity = { notes: "Note", user: "UserPublic", users: "UserPublic" }[/notes|users?/.exec(path)?.[0]];
    const schema = operation
      ? resolve((operation.responses[200] ?? operation.responses[201]).schema)
      : definitions[`API_Entities_${entity}`];
    if (schema) for (const item of [reply].flat()) expectFields(item, schema, route, false);
    if (!operation) {
      undescribed.add(path);
      continue;
    }
    const parameters = operation.parameters ?? [];
    const bodySchema = parameters.find((each) => each.in === "body")?.schema;
    if (bodySchema) expectFields(body, resolve(bodySchema), route, true);
    for (const [name, value] of Object.entries(query)) {
      const parameter = parameters.find((each) => each.name === name);
      expect(parameter, `${route} ${name}`).toBeDefined();
      if (parameter.enum) expect(parameter.enum.map(String), route).toContain(value);
    }
  }
  expect([...undescribed].map((path) => path.split("/").at(-1)).sort()).toEqual([
    "events",
    "notes",
    "user",
    "{user_id}",
  ]);
});
