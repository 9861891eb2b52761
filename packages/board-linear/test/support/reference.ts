import { readFileSync } from "node:fs";
import { join } from "node:path";
import { buildSchema, type GraphQLSchema } from "graphql";

const folder = process.env.JOAN_AGENTS_REFERENCE;
let built: GraphQLSchema | undefined;

/** Linear's published schema, when JOAN_AGENTS_REFERENCE names the folder that holds it. */
export function publishedSchema() {
  if (folder)
    built ??= buildSchema(readFileSync(join(folder, "schema.graphql"), "utf8"), { assumeValid: true });
  return built;
}
