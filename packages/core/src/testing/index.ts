export { checkBoard } from "./check-board.js";
export { type ManualClock, manualClock } from "./clock.js";
export { type Fault, type WriteAttempt, withFaults } from "./faults.js";
export type { BoardReport, CheckBoardOptions } from "./options.js";
