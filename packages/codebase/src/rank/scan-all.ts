import { availableParallelism } from "node:os";
import { pacer } from "../pacing.js";
import type { FileTerms } from "./scan.js";
import { type ScanJob, type Scanned, type ScanOrder, scanFile, scanShare } from "./scan-file.js";

/** A thread takes as long to start as about 4 MiB take to scan, so it needs more than that to pay. */
const BYTES_PER_HELPER = 8 * 1024 * 1024;
const MAX_HELPERS = 3;

/** The terms of each file, in order. A large job is shared with helper threads. */
export async function scanAll(root: string, orders: readonly ScanOrder[]): Promise<FileTerms[]> {
  const job: ScanJob = { root, orders, taken: new Int32Array(new SharedArrayBuffer(4)) };
  const bytes = orders.reduce((sum, order) => sum + order.bytes, 0);
  const length = Math.min(Math.floor(bytes / BYTES_PER_HELPER), availableParallelism() - 1, MAX_HELPERS);
  const helpers = Array.from({ length }, () => scanInThread(job).catch(() => []));

  const scanned = new Map<number, FileTerms>();
  const pace = pacer();
  for (const [place, terms] of scanShare(job)) {
    scanned.set(place, terms);
    if (pace.due()) await pace.pause();
  }
  for (const [place, terms] of (await Promise.all(helpers)).flat()) scanned.set(place, terms);
  // A helper can fail, as when a user's bundler has left its file out. That costs time, and never a result.
  return orders.map((order, place) => scanned.get(place) ?? scanFile(root, order));
}

function scanInThread(workerData: ScanJob): Promise<Scanned[]> {
  return new Promise((resolve, reject) => {
    // Not imported, since most runs start no thread and would only wait for it to load.
    const { Worker } = process.getBuiltinModule("node:worker_threads");
    new Worker(new URL("./scan-thread.js", import.meta.url), { workerData, env: {}, execArgv: [] })
      .once("message", resolve)
      .once("error", reject)
      .once("exit", reject);
  });
}
