import type { BoardView, PlanBrief } from "@joan-agents/core";

const REQUEST =
  "People cannot tell which release they are running. Show the version number at the end of the README, " +
  "on a line of its own. It must be the newest one in the release log below.";

/** With an agent's own instructions, this many lines make a prompt the size of an ordinary task's with some code. */
const LOG_LINES = 110;

const logLine = (_: unknown, at: number): string =>
  `- Release 1.${at} was published after the usual checks, and nobody reported a problem with the upgrade.`;

/** An invented task, which either agent can be asked about. */
export const SAMPLE_BRIEF: PlanBrief = {
  task: {
    id: "probe",
    key: "PROBE-1",
    title: "Show the version number in the README",
    description: [REQUEST, "", ...Array.from({ length: LOG_LINES }, logLine)].join("\n"),
  },
  thread: [],
  criteria: [{ id: "AC-1", text: "The README ends with the version number." }],
  assumptions: [],
};

/** With a board, an agent offers the tools that look up tasks, so its prompt and schema are those of a real run. */
export const EMPTY_BOARD: BoardView = {
  lookup: { search: async () => [], read: async () => undefined },
  identify: async () => undefined,
  isTaskRestricted: false,
  maxCommentLength: Number.POSITIVE_INFINITY,
};
