import { statSync } from "node:fs";
import { resolve } from "node:path";
import {
  type Codebase,
  type CodebaseOptions,
  openCodebase,
  type ScratchCheckout,
  scratchCheckout,
} from "@joan-agents/codebase";
import { InputError } from "@joan-agents/core";

/** Where a labelled case's code is: a folder as it stands, or as it was at a commit. */
interface CaseSource {
  repo: string;
  commit?: string;
}

/** The repositories of an evaluation. Commits are laid out in temporary checkouts, never in the user's own. */
export class CaseRepositories {
  private readonly checkouts = new Map<string, ScratchCheckout>();
  private readonly codebases = new Map<string, Codebase>();

  constructor(
    private readonly directory: string,
    private readonly options: Pick<CodebaseOptions, "history" | "warn">,
  ) {}

  /** Throws an `InputError` when the folder or the commit is missing. */
  async check({ repo, commit }: CaseSource): Promise<void> {
    if (!statSync(resolve(this.directory, repo), { throwIfNoEntry: false })?.isDirectory()) {
      throw new InputError(`${this.directory} has no folder "${repo}". Check --repos.`);
    }
    if (commit) await (await this.checkoutOf(repo)).resolve(commit);
  }

  /** Cases of one repository share a checkout and its index, so the result holds only until the next call. */
  async open({ repo, commit }: CaseSource): Promise<Codebase> {
    let root = resolve(this.directory, repo);
    if (commit) {
      const checkout = await this.checkoutOf(repo);
      await checkout.moveTo(commit);
      root = checkout.root;
    }
    const codebase =
      this.codebases.get(root) ?? (await openCodebase({ root, cacheDirectory: false, ...this.options }));
    this.codebases.set(root, codebase);
    return codebase;
  }

  async close(): Promise<void> {
    for (const checkout of this.checkouts.values()) await checkout.remove();
  }

  private async checkoutOf(repo: string): Promise<ScratchCheckout> {
    const checkout = this.checkouts.get(repo) ?? (await scratchCheckout(resolve(this.directory, repo)));
    this.checkouts.set(repo, checkout);
    return checkout;
  }
}
