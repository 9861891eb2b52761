import type { PlanDocument } from "@joan-agents/core";
import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { Difference } from "../components/difference.js";
import { plain } from "../components/markdown.js";
import { type Change, compare, type EarlierPlan } from "./compare.js";

function Line({ change: { name, before, after, details } }: { change: Change }): VNode {
  const verb = before === undefined ? "Added" : after === undefined ? "Removed" : "Changed";
  return (
    <li>
      <b>
        {verb} {name}
      </b>
      <div>
        {before === undefined && <ins>{plain(after ?? "")}</ins>}
        {after === undefined && <del>{plain(before ?? "")}</del>}
        {before !== undefined && after !== undefined && (
          <Difference before={plain(before)} after={plain(after)} />
        )}
        {details.length > 0 && <p class="meta">{details.join("; ")}</p>}
      </div>
    </li>
  );
}

function Files({ verb, paths }: { verb: string; paths: string[] }): VNode | null {
  if (paths.length === 0) return null;
  return (
    <li>
      <b>{verb} files</b>
      <p class="meta">
        {paths.map((path) => (
          <code key={path}>{path}</code>
        ))}
      </p>
    </li>
  );
}

interface Props {
  since: string;
  earlier: EarlierPlan;
  plan: PlanDocument;
}

/** Computed from the two revisions, so it is right even when the architect's own summary is not. */
export function Changes({ since, earlier, plan }: Props): VNode {
  const { changes, addedFiles, removedFiles, isWhole } = useMemo(
    () => compare(earlier, plan),
    [earlier, plan],
  );
  return (
    <section class="changes" aria-label="Changes">
      <h3>Changes since {since}</h3>
      {changes.length === 0 && <p>{isWhole ? "The two read the same." : "No sub-task differs."}</p>}
      <ul>
        {changes.map((change) => (
          <Line key={`${change.name} ${change.after}`} change={change} />
        ))}
        <Files verb="Added" paths={addedFiles} />
        <Files verb="Removed" paths={removedFiles} />
      </ul>
      {!isWhole && (
        <p class="hint">The board has only a summary of that revision, so only its sub-tasks are compared.</p>
      )}
    </section>
  );
}
