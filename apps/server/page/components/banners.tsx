import type { Wait } from "@joan-agents/core";
import type { VNode } from "preact";
import type { BoardSummary } from "../api.js";
import { duration, NextTry, useElapsed } from "./time.js";

/** Models often think for this long, so a shorter wait gets no banner. */
const USUAL_SILENCE_MS = 60_000;

const HELD_UP: Record<Wait["service"], string> = {
  board: "The agents are held up by the board.",
  ba: "The analyst is held up.",
  architect: "The architect is held up.",
};

function Silence({ since }: { since: string }): VNode | null {
  const silence = useElapsed(since);
  if (silence < USUAL_SILENCE_MS) return null;
  return (
    <p class="banner" data-tone="question">
      The agents have waited {duration(silence)} for an answer, most likely from the model. Other tasks may be
      queued behind that.
    </p>
  );
}

/** What keeps the agents from working, for as long as it does. */
export function Banners({ board: { waitingFor, silentSince } }: { board: BoardSummary }): VNode {
  return (
    <>
      {waitingFor.map(({ service, message, remedy, nextTryAt }) => (
        <p key={service} class="banner" data-tone="question" role="status">
          <strong>{HELD_UP[service]}</strong> {message} {remedy} <NextTry time={nextTryAt} />
        </p>
      ))}
      {silentSince && waitingFor.length === 0 && <Silence since={silentSince} />}
    </>
  );
}
