import { execFile } from "node:child_process";
import { devNull } from "node:os";
import { promisify } from "node:util";
import type { Context } from "../../context.js";
import { writeFiles } from "./project.js";

/** The sample repository, as a developer uses it. */
export interface Checkout {
  startBranch(name: string): Promise<void>;
  commit(message: string, files: Record<string, string>): Promise<void>;
}

/** The agents' git does read the user's config, so the repository overrides what would hide or change its files. */
const SETTINGS = {
  "user.name": "joan-agents demo",
  "user.email": "demo@example.invalid",
  "core.autocrlf": "false",
  "core.excludesFile": devNull,
  "core.attributesFile": devNull,
};

/** Makes `folder` a git repository with one commit on `main`. `undefined` when git cannot be run. */
export async function initRepository(
  folder: string,
  { PATH }: Context["env"],
): Promise<Checkout | undefined> {
  // With no HOME and no system config, none of the user's hooks, templates or signing keys apply.
  const env = { PATH, GIT_CONFIG_NOSYSTEM: "1", GIT_CONFIG_GLOBAL: devNull };
  const git = async (...args: string[]): Promise<void> => {
    await promisify(execFile)("git", args, { cwd: folder, env, windowsHide: true });
  };
  const checkout: Checkout = {
    startBranch: (name) => git("checkout", "-b", name),
    async commit(message, files) {
      await writeFiles(folder, files);
      await git("add", "--all");
      await git("commit", "--message", message);
    },
  };
  try {
    await git("init", "--template=");
  } catch {
    return undefined;
  }
  for (const setting of Object.entries(SETTINGS)) await git("config", ...setting);
  await checkout.startBranch("main");
  await checkout.commit("Start the billing service", {});
  return checkout;
}
