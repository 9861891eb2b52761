import type { Codebase } from "@joan-agents/codebase";
import type { AgentRole, ConnectionOptions } from "@joan-agents/core";

/** The options of `createMcpServer`. */
export interface McpOptions extends ConnectionOptions {
  /** The codebase in which files are ranked, and against which plans are checked. */
  codebase: Codebase;
  /** The agents that the client may act as. Both by default. */
  roles?: readonly AgentRole[];
  /** The team's own instructions, in Markdown. They come with each brief for that agent. */
  guidance?: Partial<Record<AgentRole, string>>;
  /** Wraps each write, to keep other processes from acting as the same agents meanwhile. */
  withLock?<T>(roles: readonly AgentRole[], write: () => Promise<T>): Promise<T>;
}
