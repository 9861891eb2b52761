import type { BuildState, BuildStatus } from "@joan-agents/core";
import type { VNode } from "preact";
import { Ago } from "../components/time.js";
import { CopyBrief } from "./commands.js";
import { Conflicts } from "./plan-review.js";
import type { Screen } from "./screen.js";
import { CommentText } from "./thread.js";

export const BUILD_GUIDE: Record<BuildState, string> = {
  ready:
    "The plan was approved. The brief holds all that a developer or a coding agent needs. If the plan cannot work, say why and send it back.",
  blocked: "The plan was approved, but other tasks must be finished first.",
  "in-progress": "Tick each sub-task when it is done. If the plan cannot work, say why and send it back.",
  failing: "The newest check found that the branch does not meet the plan.",
  merged: "Its branch is merged, so the task can be closed.",
};

const BRANCH = { local: "is only in this clone", pushed: "is pushed", merged: "is merged" };

function Progress({ build: { progress, branch } }: { build: BuildStatus }): VNode {
  return (
    <>
      {progress.total > 0 && (
        <label class="meta">
          {progress.ticked} of {progress.total} sub-tasks are done
          <progress value={progress.ticked} max={progress.total} />
        </label>
      )}
      {branch.state !== "absent" && (
        <p class="hint">
          The branch {branch.branch && <code>{branch.branch}</code>} {BRANCH[branch.state]}.
        </p>
      )}
    </>
  );
}

/** How far a handed-over task has come. The newest check stays here, whatever is written after it. */
export function Build({ screen }: { screen: Screen }): VNode {
  const { build, plan, comments, requirementsChanged } = screen.task;
  const result = comments.findLast(({ isCheck }) => isCheck);
  return (
    <>
      {build && <Progress build={build} />}
      {build?.check && (
        <section
          class="note stacked"
          data-tone={build.check.ok ? "done" : "problem"}
          aria-label="Newest check"
        >
          <p>
            <strong>The newest check {build.check.ok ? "passed" : "failed"}</strong>{" "}
            {build.check.commit && (
              <>
                at <code>{build.check.commit}</code>
              </>
            )}{" "}
            <Ago time={build.check.at} />.
          </p>
          {result && (
            <details open={!build.check.ok}>
              <summary>Its result</summary>
              <div class="above-approval">
                <CommentText comment={result} />
              </div>
            </details>
          )}
        </section>
      )}
      {requirementsChanged && (
        <p class="note" data-tone="question">
          The requirements were edited after the plan was approved.
        </p>
      )}
      <Conflicts screen={screen} />
      {plan && <CopyBrief task={screen.task} />}
    </>
  );
}
