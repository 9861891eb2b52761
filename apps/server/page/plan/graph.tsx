import type { Subtask } from "@joan-agents/core";
import type { VNode } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { plain } from "../components/markdown.js";
import { kindOf } from "./chip.js";
import type { Focus } from "./highlight.js";
import { type Drawing, drawGraph, NODE } from "./layout.js";

/** A larger graph would push the plan itself off the screen. */
const MAX_UNFOLDED_SUBTASKS = 12;
const FRAME_PADDING = 24;

function Canvas({
  drawing: { width, height, nodes, edges },
  focus,
}: {
  drawing: Drawing;
  focus: Focus;
}): VNode {
  const frame = useRef<HTMLDivElement>(null);
  // A graph that is larger than its frame opens on the picked sub-task, or else on where the work begins.
  useLayoutEffect(() => {
    const { x = 0, y = 0 } = nodes.find(({ subtask }) => subtask.id === focus.picked) ?? nodes[0] ?? {};
    const { clientWidth = 0, clientHeight = 0 } = frame.current ?? {};
    frame.current?.scrollTo(x - (clientWidth - NODE.width) / 2, y - (clientHeight - NODE.height) / 2);
  }, [width, height, focus.picked]);

  return (
    <figure class="graph" aria-label="Dependency graph">
      <div ref={frame} class="graph-frame">
        <div class="graph-canvas" style={{ width: `${width}px`, height: `${height}px` }}>
          <svg width={width} height={height} aria-hidden="true">
            <marker
              id="arrow"
              viewBox="0 0 8 8"
              refX="7"
              refY="4"
              markerWidth="8"
              markerHeight="8"
              markerUnits="userSpaceOnUse"
              orient="auto"
            >
              <path d="M0,0L8,4L0,8z" />
            </marker>
            {edges.map(({ from, to, path }) => (
              <path
                key={`${from} ${to}`}
                class="edge"
                d={path}
                data-lit={focus.isEdgeLit(from, to)}
                marker-end="url(#arrow)"
              />
            ))}
          </svg>
          {nodes.map(({ subtask: { id, text, covers }, x, y }) => (
            <button
              key={id}
              type="button"
              class="node"
              title={plain(text)}
              data-kind={kindOf(id)}
              data-lit={focus.isLit(id)}
              aria-pressed={focus.picked === id}
              style={{ left: `${x}px`, top: `${y}px`, width: `${NODE.width}px`, height: `${NODE.height}px` }}
              onClick={() => focus.toggle(id)}
            >
              <span class="node-top">
                <b>{id}</b> <span>{covers.join(" ")}</span>
              </span>
              <span class="node-text">{plain(text)}</span>
            </button>
          ))}
        </div>
      </div>
      <figcaption>
        Arrows show the order of work. Pick a sub-task or a criterion to see what it is tied to.
      </figcaption>
    </figure>
  );
}

/** Folded away when it is large or does not fit, as the list of sub-tasks is then the quicker read. */
export function Graph({ subtasks, focus }: { subtasks: Subtask[]; focus: Focus }): VNode {
  const place = useRef<HTMLDivElement>(null);
  const [room, setRoom] = useState(0);
  const [open, setOpen] = useState(false);
  useLayoutEffect(() => {
    const measure = (): void => setRoom((place.current?.clientWidth ?? 0) - FRAME_PADDING);
    measure();
    // The room also changes when a file opens beside the plan. Drawing changes the height, so it waits for a frame.
    const observer = new ResizeObserver(() => requestAnimationFrame(measure));
    if (place.current) observer.observe(place.current);
    return () => observer.disconnect();
  }, []);

  const isSmall = subtasks.length <= MAX_UNFOLDED_SUBTASKS;
  const isWanted = room > 0 && (isSmall || open);
  const drawing = useMemo(
    () => (isWanted ? drawGraph(subtasks, room) : undefined),
    [isWanted, subtasks, room],
  );
  const canvas = drawing && <Canvas drawing={drawing} focus={focus} />;
  return (
    <div ref={place}>
      {isSmall && (drawing?.width ?? 0) <= Math.max(room, 0) ? (
        canvas
      ) : (
        <details class="folded" open={open} onToggle={(event) => setOpen(event.currentTarget.open)}>
          <summary>Show the graph of {subtasks.length} sub-tasks</summary>
          {open && canvas}
        </details>
      )}
    </div>
  );
}
