import type { Subtask } from "@joan-agents/core";
import type { VNode } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { kindOf } from "./chip.js";
import type { Focus } from "./highlight.js";
import { drawGraph } from "./layout.js";

/** A node is a button, which can hold no links, so its text only loses Markdown's marks. */
const plain = (text: string): string => text.replace(/\\(\p{P})|`|\*\*/gu, "$1");

export function Graph({ subtasks, focus }: { subtasks: Subtask[]; focus: Focus }): VNode {
  const frame = useRef<HTMLDivElement>(null);
  const [room, setRoom] = useState(0);
  useLayoutEffect(() => {
    const measure = (): void => setRoom(frame.current?.clientWidth ?? 0);
    measure();
    addEventListener("resize", measure);
    return () => removeEventListener("resize", measure);
  }, []);
  const drawing = useMemo(() => (room > 0 ? drawGraph(subtasks, room) : undefined), [subtasks, room]);

  return (
    <figure class="graph" aria-label="Dependency graph">
      <div ref={frame} class="graph-frame">
        {drawing && (
          <div class="graph-canvas" style={{ width: `${drawing.width}px`, height: `${drawing.height}px` }}>
            <svg width={drawing.width} height={drawing.height} aria-hidden="true">
              <marker
                id="arrow"
                viewBox="0 0 8 8"
                refX="7"
                refY="4"
                markerWidth="5"
                markerHeight="5"
                orient="auto"
              >
                <path d="M0,0L8,4L0,8z" />
              </marker>
              {drawing.edges.map(({ from, to, path }) => (
                <path key={`${from} ${to}`} class="edge" d={path} marker-end="url(#arrow)" />
              ))}
            </svg>
            {drawing.nodes.map(({ subtask: { id, text, covers }, x, y }) => (
              <button
                key={id}
                type="button"
                class={drawing.shape.hasText ? "node" : "node id-only"}
                title={plain(text)}
                data-kind={kindOf(id)}
                data-lit={focus.isLit(id)}
                aria-pressed={focus.picked === id}
                style={{
                  left: `${x}px`,
                  top: `${y}px`,
                  width: `${drawing.shape.width}px`,
                  height: `${drawing.shape.height}px`,
                }}
                onClick={() => focus.toggle(id)}
              >
                <span class="node-top">
                  <b>{id}</b> <span>{covers.join(" ")}</span>
                </span>
                <span class="node-text">{plain(text)}</span>
              </button>
            ))}
          </div>
        )}
      </div>
      <figcaption>
        Arrows show the order of work. Pick a sub-task or a criterion to see what it is tied to.
      </figcaption>
    </figure>
  );
}
