import type { Command } from "commander";
import type { VerifyFlags } from "../actions/verify.js";
import type { Context } from "../context.js";

const NOTES = `
Uncommitted and untracked files count. None of the branch's code is run, and the
config is read from the merge base.

Exits with 1 for an empty branch, or a criterion that is unmet or could not be
confirmed. Without a model, it does so for an untouched or deleted planned file.`;

export function registerVerify(program: Command, context: Context): void {
  program
    .command("verify")
    .description("compare the branch with a task's approved plan")
    .argument("[id]", "the task's id or key; by default, the task whose branch this is")
    .option("--base <ref>", "what the branch is to be merged into; by default, the main branch")
    .option("--post", "comment on the task, once for each result")
    .option("--root <dir>", "the checkout to compare, if it is not the config's")
    .option("--no-model", "compare only the files, even if a model is set up")
    .option("--no-task-text", "print only the verdict and statuses, for a CI job whose logs others can read")
    .addHelpText("after", NOTES)
    .action(async (id: string | undefined, flags: VerifyFlags) =>
      (await import("../actions/verify.js")).verify(context, id, flags),
    );
}
