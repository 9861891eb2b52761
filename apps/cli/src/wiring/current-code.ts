// Keeps the agents from planning on code that is out of date, or says so when they do.
import { resolve } from "node:path";
import { type Codebase, followUpstream } from "@joan-agents/codebase";
import type { Context } from "../context.js";
import { isLocalBoard } from "./board.js";
import { openCheckout } from "./codebase.js";
import type { Project } from "./project.js";

/**
 * The code for a command that keeps running. With a team's board it is the upstream's, because nobody pulls on a
 * server. With the local board it is the files that the user is working on.
 */
export async function openCurrentCode(context: Context, project: Project): Promise<Codebase> {
  if (await isLocalBoard(project)) return openCheckout(context, project);
  const { env, signal, out } = context;
  const { root, ...options } = project.config.codebase;
  const codebase = await followUpstream({
    ...options,
    root: resolve(project.directory, root),
    env,
    signal,
    warn: out.warn,
  });
  context.cleanUps.push(codebase.close);
  return codebase;
}
