export { type ArchitectOptions, architect } from "./architect.js";
