import { type GitHubBoardOptions, githubBoard } from "../../src/index.js";
import { REPO, startGitHub, tokenOf } from "./server.js";

/** A server, and a board on its repository that writes as the owner. */
export async function setUp(options: Partial<GitHubBoardOptions> = {}) {
  const github = await startGitHub();
  const defaults = {
    token: tokenOf("acme"),
    apiUrl: github.apiUrl,
    repo: REPO,
    writeIntervalMs: 0,
    ...options,
  };
  const open = (more = {}) => githubBoard({ ...defaults, ...more });
  const board = open();
  async function list(query = {}) {
    const found = [];
    for await (const task of board.listTasks(query)) found.push(task);
    return found;
  }
  return { github, board, open, list };
}
