import type { PlanDocument, PlanOutline } from "@joan-agents/core";
import type { VNode } from "preact";
import { Difference } from "../components/difference.js";
import { type Change, compare } from "./compare.js";
import { plain } from "./text.js";

function Line({ change: { id, before, after, details } }: { change: Change }): VNode {
  const verb = before === undefined ? "Added" : after === undefined ? "Removed" : "Changed";
  return (
    <li>
      <b>
        {verb} {id}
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

/** Computed from the two revisions, so it is right even when the architect's own summary is not. */
export function Changes({
  since,
  earlier,
  plan,
}: {
  since: string;
  earlier: PlanOutline;
  plan: PlanDocument;
}): VNode {
  const { subtasks, criteria, files } = compare(earlier, plan);
  const unknown = [!files && "files", !criteria && "criteria"].filter(Boolean).join(" and ");
  const changes = [...subtasks, ...(criteria ?? [])];
  return (
    <section class="changes" aria-label="Changes">
      <h3>Changes since {since}</h3>
      {changes.length === 0 && (
        <p>{unknown ? "No sub-task's words differ." : "No sub-task, file or criterion differs."}</p>
      )}
      <ul>
        {changes.map((change) => (
          <Line key={`${change.id} ${change.after}`} change={change} />
        ))}
        <Files verb="Added" paths={files?.added ?? []} />
        <Files verb="Removed" paths={files?.removed ?? []} />
      </ul>
      {unknown && (
        <p class="hint">The board has no record of that revision's {unknown}, so they are not compared.</p>
      )}
    </section>
  );
}
