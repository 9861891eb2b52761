export { decodeText } from "./decode.js";
export { CONFIG_FILE, findConfig, readConfig } from "./file.js";
export { type ParsedConfig, parseConfig, workflowOptions } from "./parse.js";
export { type Config, configJsonSchema } from "./schema.js";
