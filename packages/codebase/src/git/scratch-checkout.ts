import { promises as fs } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { inputError, quote } from "../errors.js";
import { git } from "./run.js";

/** A temporary working tree for looking at a repository's past. The repository itself is only read. */
export interface ScratchCheckout {
  /** The copy of the folder that it was made from, which may lie below the top of the repository. */
  readonly root: string;
  /** The full id of a commit, tag or branch. Rejects with an `InputError` when the repository has none. */
  resolve(revision: string): Promise<string>;
  /** Checks out a commit's files. The checkout has no branch or tag, so its history ends at that commit. */
  moveTo(revision: string): Promise<void>;
  remove(): Promise<void>;
}

/** Makes an empty checkout that borrows the objects of the repository at `source`. It runs no hook or filter. */
export async function scratchCheckout(source: string): Promise<ScratchCheckout> {
  const facts = await git(source, ["rev-parse", "--git-common-dir", "--show-object-format", "--show-prefix"]);
  if (facts === undefined)
    throw await inputError(`${source} is not a git repository, or git is not installed.`);
  const [gitFolder = "", format, prefix = ""] = facts.split("\n");
  const original = resolve(await fs.realpath(source), gitFolder);

  const top = await fs.mkdtemp(join(tmpdir(), "joan-agents-checkout-"));
  await git(top, ["init", "--quiet", "--template=", `--object-format=${format}`]);
  await fs.writeFile(join(top, ".git/objects/info/alternates"), `${join(original, "objects")}\n`);
  await fs.mkdir(join(top, ".git/info"), { recursive: true });
  await fs.writeFile(join(top, ".git/info/attributes"), "* -filter\n");
  // Only a shallow clone has this file, which says where its history stops.
  await fs.copyFile(join(original, "shallow"), join(top, ".git/shallow")).catch(() => undefined);

  const checkout: ScratchCheckout = {
    root: resolve(top, prefix),
    async resolve(revision) {
      const id =
        /^\w[^\0]*$/.test(revision) && (await git(source, ["rev-parse", "--verify", `${revision}^{commit}`]));
      if (!id)
        throw await inputError(`${source} has no commit ${quote(revision)}. Fetch it, or correct the id.`);
      return id.trim();
    },
    async moveTo(revision) {
      const id = await checkout.resolve(revision);
      const args = ["checkout", "--quiet", "--force", "--no-recurse-submodules", "--detach", id];
      if ((await git(top, args, { timeoutMs: 600_000 })) === undefined) {
        throw await inputError(`Cannot check out ${id} from ${source}. A partial clone may lack its files.`);
      }
      await fs.mkdir(checkout.root, { recursive: true });
    },
    remove: () => fs.rm(top, { recursive: true, force: true }),
  };
  return checkout;
}
