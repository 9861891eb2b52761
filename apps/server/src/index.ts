export { type App, type AppOptions, startApp } from "./app.js";
export { type RunningServer, type ServerOptions, startServer } from "./listen.js";
export type { LogEntry } from "./log.js";
