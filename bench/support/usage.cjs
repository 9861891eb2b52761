// Preloaded into a measured process, which then reports its own use of the machine on descriptor 3.
process.on("exit", () => require("node:fs").writeSync(3, JSON.stringify(process.resourceUsage())));
