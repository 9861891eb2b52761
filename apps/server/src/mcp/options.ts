import type { Codebase } from "@joan-agents/codebase";
import type { AgentRole, ConnectionOptions } from "@joan-agents/core";

/** The options of `createMcpServer`. */
export interface McpOptions extends ConnectionOptions {
  /** What files are ranked in, and plans are checked against. */
  codebase: Codebase;
  /** The agents that the client may stand in for. Both by default. */
  roles?: readonly AgentRole[];
  /** The team's own instructions, in Markdown. They come with each brief for that agent. */
  guidance?: Partial<Record<AgentRole, string>>;
  /** Wraps each write, to keep other processes from acting as the same agents meanwhile. */
  withLock?<T>(roles: readonly AgentRole[], write: () => Promise<T>): Promise<T>;
}
