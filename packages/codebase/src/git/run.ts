import { execFile } from "node:child_process";
import { devNull } from "node:os";
import { CodebaseError, inputError } from "../errors.js";

/** What git needs to start, and to find the user's own config with its `safe.directory`. No API key, no `GIT_DIR`. */
const INHERITED =
  /^(?:PATH|HOME|USERPROFILE|SYSTEMROOT|XDG_CONFIG_HOME|DEVELOPER_DIR|SUDO_UID|GIT_CONFIG_\w+|GIT_TEST_ASSUME_DIFFERENT_OWNER)$/i;

const SETTINGS = [
  "core.fsmonitor=false",
  `core.hooksPath=${devNull}`,
  // Showing a signature would run `gpg.program`.
  "log.showSignature=false",
  "log.follow=false",
].flatMap((setting) => ["-c", setting]);

const TIME_LIMIT_MS = 30_000;

/** A commit's id, whole or abbreviated. It cannot be taken for an option or name a ref such as the stash. */
export const COMMIT_ID = /^[0-9a-f]{7,64}$/i;

interface GitOptions {
  input?: string;
  signal?: AbortSignal;
  timeoutMs?: number;
  /** Replaces the narrow environment, and so lets git reach a remote. Only a fetch sets it. */
  env?: Record<string, string | undefined>;
}

/**
 * Runs git with no hook, file monitor or pager, and with no protocol allowed, so that a partial clone cannot fetch.
 * Gives `undefined` when git is missing or fails, as it does outside a repository. Throws when git refuses a
 * repository that is there, or runs out of time: neither may be mistaken for "nothing found".
 */
export async function gitBytes(
  root: string,
  args: readonly string[],
  { input, signal, timeoutMs = TIME_LIMIT_MS, env: fetchEnv }: GitOptions = {},
): Promise<Buffer | undefined> {
  const env = fetchEnv ?? {
    // biome-ignore lint/style/noProcessEnv: narrows what the child inherits, and configures nothing here
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => INHERITED.test(name))),
    GIT_ALLOW_PROTOCOL: "",
    GIT_NO_LAZY_FETCH: "1",
    GIT_LITERAL_PATHSPECS: "1",
  };
  const [error, stdout, stderr] = await new Promise<[{ killed?: boolean } | null, Buffer, Buffer]>(
    (resolve) => {
      const child = execFile(
        "git",
        ["-C", root, "--no-pager", ...SETTINGS, ...args],
        {
          env,
          signal,
          timeout: timeoutMs,
          maxBuffer: 64 * 1024 * 1024,
          encoding: "buffer",
          windowsHide: true,
        },
        (...result) => resolve(result),
      );
      // Git may exit before it has read its input. The exit code tells why.
      child.stdin?.on("error", () => undefined).end(input);
    },
  );
  if (!error) return stdout;
  signal?.throwIfAborted();
  if (error.killed)
    throw new CodebaseError("failed", `Git did not finish within ${timeoutMs / 1000} seconds.`);

  const remedy = /^\s*(git config --global --add safe\.directory .+)$/m.exec(stderr.toString())?.[1];
  if (remedy === undefined) return undefined;
  throw await inputError(
    "Git refuses to read the repository, because another user owns it (dubious ownership). " +
      `Run as its owner or, if you trust it, run: ${remedy}`,
  );
}

/** Like `gitBytes`, for output that is text. */
export async function git(
  root: string,
  args: readonly string[],
  options?: GitOptions,
): Promise<string | undefined> {
  return (await gitBytes(root, args, options))?.toString();
}
