import pLimit from "p-limit";

/**
 * Runs a job for each entry, `concurrency` at a time. A job gives up its slot when it has been judged, so that a slow
 * board does not leave the model idle. At most twice as many jobs are open, so that writes do not pile up.
 */
export async function runPipelined<T>(
  entries: T[],
  concurrency: number,
  run: (entry: T, onJudged: () => void) => Promise<void>,
): Promise<void> {
  const open = pLimit(concurrency === 1 ? 1 : 2 * concurrency);
  const judging = pLimit(concurrency);
  const takeSlot = (): Promise<() => void> =>
    new Promise((granted) => void judging(() => new Promise<void>((release) => granted(release))));
  const jobs = entries.map((entry) =>
    open(async () => {
      const release = await takeSlot();
      await run(entry, release).finally(release);
    }),
  );
  // Begun writes must finish before a failure is thrown.
  await Promise.allSettled(jobs);
  await Promise.all(jobs);
}
