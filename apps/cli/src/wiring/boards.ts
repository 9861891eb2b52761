import type { BoardDefinition } from "@joan-agents/core";

/** The built-in boards by `board.type`, in the order that `init` offers them. Each is loaded only when it is used. */
export const BOARDS: Record<string, () => Promise<{ default: BoardDefinition }>> = {
  sqlite: () => import("@joan-agents/board-sqlite"),
  linear: () => import("@joan-agents/board-linear"),
  github: () => import("@joan-agents/board-github"),
  gitlab: () => import("@joan-agents/board-gitlab"),
  jira: () => import("@joan-agents/board-jira"),
  gitea: () => import("@joan-agents/board-gitea"),
  joan: () => import("@joan-agents/board-joan"),
};

/** What `init` sets up when it is told nothing. */
export const FIRST_BOARD = "sqlite";
