import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import Ajv from "ajv";

const ajv = new Ajv({ strict: false, validateFormats: false, code: { optimize: false }, inlineRefs: false });
const { $schema, ...adf } = createRequire(import.meta.url)("@atlaskit/adf-schema/json-schema/v1/full.json");

/** Whether a document is valid by Atlassian's schema. */
export const isValidAdf = ajv.compile(adf);

/** A file of the folder with Atlassian's API description and sample replies, if that is given. */
export function reference(name) {
  const folder = process.env.JOAN_AGENTS_REFERENCE;
  return folder ? JSON.parse(readFileSync(join(folder, name), "utf8")) : undefined;
}

const api = reference("jira.openapi.json");
if (api) ajv.addSchema({ components: api.components }, "api");
const templates = Object.keys(api?.paths ?? {}).map((each) => [
  each,
  new RegExp(`^${each.replace(/{\w+}/g, "[^/]+")}$`),
]);
export const hasApiDescription = Boolean(api);

function errorsOf(part, value) {
  const schema = part?.content?.["application/json"]?.schema;
  if (!schema || value === undefined) return [];
  part.validate ??= ajv.compile(JSON.parse(JSON.stringify(schema).replaceAll('"#/', '"api#/')));
  return part.validate(value) ? [] : [ajv.errorsText(part.validate.errors)];
}

/** Documented resources that our excerpt of the API description lacks. */
const NOT_IN_EXCERPT = ["/rest/api/3/field", "/rest/api/3/user/assignable/search"];

/** How a request and its reply differ from the API description. */
export function departures({ method, path, query, body, status, reply }) {
  if (NOT_IN_EXCERPT.includes(path)) return [];
  const template = templates.find(([, pattern]) => pattern.test(path))?.[0];
  const operation = api.paths[template]?.[method.toLowerCase()];
  if (!operation) return [`${method} ${path} is not described`];
  const known = (operation.parameters ?? []).map(({ name }) => name);
  return [
    ...Object.keys(query).flatMap((name) => (known.includes(name) ? [] : `no parameter ${name}`)),
    ...errorsOf(operation.requestBody, body),
    ...(status < 300 && !operation.responses[status] ? [`no status ${status}`] : []),
    ...(status < 300 ? errorsOf(operation.responses[status], reply) : []),
  ].map((error) => `${method} ${template}: ${error}`);
}
