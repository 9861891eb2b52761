import { parse, validate } from "graphql";
import { expect, test } from "vitest";
import * as operations from "../src/operations.js";
import { publishedSchema } from "./support/reference.js";

const all = Object.entries(operations).map(([name, { query }]) => [name, parse(query)]);

// The loopback server checks each request's variables against that schema too.
test.for(all)("%s is valid by Linear's published schema", ([, document], { skip }) => {
  const schema = publishedSchema();
  skip(!schema, "Set JOAN_AGENTS_REFERENCE to a folder that holds Linear's schema.graphql.");
  expect(validate(schema, document)).toEqual([]);
});
