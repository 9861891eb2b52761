// What it costs the server to list a large board again when nothing has changed: the built CLI, on the local board.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";
import { CLI, localProject, withFolder } from "./support/processes.mjs";
import { against, medians, whole } from "./support/rows.mjs";
import { sampleTasks } from "./support/tasks.mjs";

const TASKS = 10_000;
const PROCESSOR_TIME = fileURLToPath(new URL("support/processor-time.cjs", import.meta.url));

async function listings(project) {
  const args = ["--require", PROCESSOR_TIME, CLI, "--json", "serve", "--no-agents", "--port", "0"];
  const env = { HOME: project, USERPROFILE: project };
  const server = spawn(process.execPath, args, {
    cwd: project,
    env,
    stdio: ["ignore", "pipe", "ignore", "ipc"],
  });
  const exited = once(server, "exit");
  try {
    const { url, token } = JSON.parse((await once(server.stdout, "data")).toString());
    async function usedMs() {
      server.send("how much?");
      return (await once(server, "message"))[0];
    }
    async function list() {
      const before = await usedMs();
      const response = await fetch(`${url}/api/tasks`, { headers: { Authorization: `Bearer ${token}` } });
      const { length } = await response.json();
      if (length !== TASKS) throw new Error(`${length} of ${TASKS} tasks were listed.`);
      return { ms: (await usedMs()) - before };
    }
    return [(await list()).ms, (await medians(5, list)).ms];
  } finally {
    server.kill();
    await exited;
  }
}

export function measure() {
  return withFolder(async (project) => {
    await localProject(project, sampleTasks(TASKS));
    const [first, repeat] = await listings(project);
    const name = `Listing ${whole(TASKS)} unchanged tasks again, against the first time`;
    return [against(name, 0.1, [repeat, first, "ms"], "processor time")];
  });
}
