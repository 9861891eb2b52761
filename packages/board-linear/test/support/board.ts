import { type LinearBoardOptions, linearBoard } from "../../src/index.js";
import { API_KEY, startLinear } from "./server.js";

/** A server, and a board on its team ENG. */
export async function setUp(options: Partial<LinearBoardOptions> = {}) {
  const linear = await startLinear();
  const open = (more = {}) =>
    linearBoard({
      apiKey: API_KEY,
      apiUrl: linear.apiUrl,
      uploadsUrl: linear.uploadsUrl,
      team: "ENG",
      ...options,
      ...more,
    });
  const board = open();
  async function list(query = {}, from = board) {
    const tasks = [];
    for await (const task of from.listTasks(query)) tasks.push(task);
    return tasks;
  }
  return { linear, board, open, list };
}
