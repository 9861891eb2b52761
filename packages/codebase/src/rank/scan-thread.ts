// What a helper thread of `scanAll` runs. Every build needs it as an entry of its own, named `scan-thread`.
import { parentPort, workerData } from "node:worker_threads";
import { type ScanJob, scanShare } from "./scan-file.js";

parentPort?.postMessage([...scanShare(workerData as ScanJob)]);
