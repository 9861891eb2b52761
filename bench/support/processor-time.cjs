// Preloaded into a server that is being measured: answers each message with the processor time used so far, in ms.
process.on("message", () => {
  const { user, system } = process.cpuUsage();
  process.send((user + system) / 1000);
});
process.channel.unref();
