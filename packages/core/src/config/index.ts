export { InputError } from "../errors.js";
export { registerSecret } from "../secrets.js";
export { decodeText } from "./decode.js";
export { editConfig } from "./edit.js";
export { CONFIG_FILE, findConfig, readConfig, readConfigText } from "./file.js";
export { type ParsedConfig, parseConfig, workflowOptions } from "./parse.js";
export { type Config, configJsonSchema } from "./schema.js";
