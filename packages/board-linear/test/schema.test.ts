import { parse, validate } from "graphql";
import { expect, test } from "vitest";
import * as operations from "../src/operations.js";
import { publishedSchema } from "./support/reference.js";
import { complexity } from "./support/server.js";

const all = Object.entries(operations).map(([name, { query }]) => [name, parse(query)]);

// The loopback server checks each request's variables against that schema too.
test.for(all)("%s is valid by Linear's published schema", ([, document], { skip }) => {
  const schema = publishedSchema();
  skip(!schema, "Set JOAN_AGENTS_REFERENCE to a folder that holds Linear's schema.graphql.");
  expect(validate(schema, document)).toEqual([]);
});

test("no operation costs more points than Linear allows", () => {
  const dearest = Math.max(...all.map(([, document]) => complexity(document.definitions[0])));
  expect(dearest).toBeGreaterThan(7000);
  expect(dearest).toBeLessThan(10_000);
});
