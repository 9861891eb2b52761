import type { Connection } from "../board/connection.js";
import { requireTask } from "../board/inspect.js";
import type { Repository } from "../contracts/agent.js";
import { citedFiles } from "../plan/citations.js";
import { findDrift } from "../runner/compose.js";
import type { CodeStatus } from "./types.js";
import { view } from "./views.js";

export async function codeStatus(
  connection: Connection,
  id: string,
  repository: Repository | undefined,
): Promise<CodeStatus> {
  const none = { changed: [], gone: [], cited: {} };
  if (!repository) return none;
  const { plan, comments } = await view(connection, await requireTask(connection, id));
  const drift = plan?.document && (await findDrift(plan.document, repository));
  const texts = [plan?.markdown, ...comments.map(({ agent, text }) => agent && text)].filter(Boolean);
  const files = texts.length > 0 ? [...(await repository.listFiles()), ...(drift?.gone ?? [])] : [];
  // A short name such as `index.ts` can fit many files, and then it most likely means the planned one.
  const planned = new Set(plan?.document?.subtasks.flatMap(({ files }) => files.map(({ path }) => path)));
  const likeliestFirst = [...files.filter((path) => planned.has(path)), ...files];
  return { ...none, ...drift, cited: citedFiles(texts.join("\n\n"), likeliestFirst) };
}
