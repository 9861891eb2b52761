import type { VNode } from "preact";
import type { BoardSummary } from "../api.js";
import type { Live } from "../hooks/use-live.js";
import { BOARD_LINK, REPORT_LINK } from "../hooks/use-route.js";
import type { Tone } from "../states.js";
import { Banners } from "./banners.js";

interface Props {
  board: BoardSummary | undefined;
  live: Live<unknown>;
  onAdd(): void;
}

function connectionOf({ data, error, stalled }: Live<unknown>): { label: string; tone: Tone; why?: string } {
  if (error) return { label: error.status === 0 ? "Offline" : "Behind", tone: "problem", why: error.message };
  if (data === undefined) return { label: "Connecting", tone: "quiet" };
  if (!stalled) return { label: "Live", tone: "done" };
  return {
    label: "No answer",
    tone: "problem",
    why: "The server is not answering. It may be waiting for the tracker.",
  };
}

export function Header({ board, live, onAdd }: Props): VNode {
  const { label, tone, why } = connectionOf(live);
  return (
    <>
      <header class="header">
        <div class="header-bar">
          <a class="brand" href={BOARD_LINK}>
            <img src="icon.svg" alt="" width={24} height={24} />
            <span class="brand-product">joan-agents</span>
            <span class="brand-board">{board?.name}</span>
          </a>
          <a class="header-link" href={REPORT_LINK}>
            Report
          </a>
          <span class="connection" data-tone={tone}>
            {label}
          </span>
          <button type="button" class="button primary" aria-keyshortcuts="n" onClick={onAdd}>
            New task
          </button>
        </div>
        {why && live.data !== undefined && (
          <p class="banner" data-tone="problem" role="alert">
            {why} This is the board as last read, and what you typed is kept.
          </p>
        )}
      </header>
      {!why && board && <Banners board={board} />}
    </>
  );
}
