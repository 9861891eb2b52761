import { startTracker } from "./server.js";

const { url } = await startTracker(Number(process.argv[2] ?? 4680));
console.log(`The tracker is at ${url}, and its token is "demo". It keeps its cards in memory.`);
