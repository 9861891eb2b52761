import type { VNode } from "preact";
import type { BoardSummary } from "../api.js";
import type { Live } from "../hooks/use-live.js";
import { BOARD_LINK } from "../hooks/use-route.js";

interface Props {
  board: BoardSummary | undefined;
  live: Live<unknown>;
  onAdd(): void;
}

export function Header({ board, live: { data, error }, onAdd }: Props): VNode {
  return (
    <header class="header">
      <div class="header-bar">
        <a class="brand" href={BOARD_LINK}>
          <img src="icon.svg" alt="" width={24} height={24} />
          <span class="brand-product">joan-agents</span>
          <span class="brand-board">{board?.name}</span>
        </a>
        <span class="connection" data-tone={error ? "problem" : data ? "done" : "quiet"}>
          {error ? "Offline" : data ? "Live" : "Connecting"}
        </span>
        <button type="button" class="button primary" aria-keyshortcuts="n" onClick={onAdd}>
          New task
        </button>
      </div>
      {error && data !== undefined && (
        <p class="banner" data-tone="problem" role="alert">
          {error.message} This is the board as last read, and what you typed is kept.
        </p>
      )}
      {!error && board?.delay && (
        <p class="banner" data-tone="question" role="status">
          The agents are held up. {board.delay}
        </p>
      )}
    </header>
  );
}
