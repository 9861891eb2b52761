import { resolve } from "node:path";
import { type Codebase, openCodebase } from "@joan-agents/codebase";
import { boardClient, type VerifyOptions } from "@joan-agents/core";
import type { Context } from "../context.js";
import { hideDetails, printVerificationWithoutText } from "../output/no-task-text.js";
import { style } from "../output/style.js";
import { oneLine } from "../output/text.js";
import { readGuidance } from "../wiring/agents.js";
import { withBaseProject } from "../wiring/base-project.js";
import { withBoard } from "../wiring/board.js";
import { clientOptions } from "../wiring/client.js";
import { openCheckout } from "../wiring/codebase.js";
import { configuredModel } from "../wiring/models.js";
import type { Project } from "../wiring/project.js";
import { openProjectJournal } from "../wiring/runner.js";

export interface VerifyFlags {
  base?: string;
  post?: boolean;
  root?: string;
  model: boolean;
  taskText: boolean;
}

/** The Architect's model as the verifier, with the budget. Nothing when no model is set up. */
export async function verifierOptions(
  context: Context,
  project: Project,
  codebase: Codebase,
): Promise<VerifyOptions> {
  const model = await configuredModel(context, project, "architect");
  if (!model) return {};
  const { verifier } = await import("@joan-agents/agents-architect");
  context.out.progress(`Waiting for ${model.id}…`);
  return {
    verifier: verifier({ model, codebase, guidance: await readGuidance(project, "architect") }),
    budget: project.config.budget,
    ledger: openProjectJournal(project),
  };
}

async function verifyProject(
  context: Context,
  project: Project,
  id: string | undefined,
  flags: VerifyFlags,
): Promise<void> {
  const { cwd, env, out, signal } = context;
  if (!flags.taskText) hideDetails(out);
  const repository = flags.root
    ? await openCodebase({
        ...project.config.codebase,
        root: resolve(cwd, flags.root),
        cacheDirectory: false,
      })
    : await openCheckout(context, project);
  const options: VerifyOptions = {
    id,
    base: flags.base,
    post: flags.post,
    // GitHub's and GitLab's runners check a pull request out on a detached HEAD.
    branch: env.GITHUB_HEAD_REF || env.CI_MERGE_REQUEST_SOURCE_BRANCH_NAME,
    ...(flags.model && (await verifierOptions(context, project, repository))),
  };
  const result = await withBoard(context, project, (board) =>
    boardClient({ ...clientOptions(context, project, board), repository, signal }).verify(options),
  );
  if (!result.ok) context.exitCode = 1;
  if (!flags.taskText) return printVerificationWithoutText(out, result);
  const { task, markdown, posted } = result;
  out.result(result, () => `${style.bold(oneLine(`${task.key} ${task.title}`))}\n\n${markdown}`);
  if (flags.post) out.notice(posted ? `Commented on ${task.key}.` : `${task.key} has this result already.`);
}

export function verify(context: Context, id: string | undefined, flags: VerifyFlags): Promise<void> {
  return withBaseProject(context, flags, (project) => verifyProject(context, project, id, flags));
}
