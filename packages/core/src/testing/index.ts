export { type ManualClock, manualClock } from "./clock.js";
export { type Fault, type WriteAttempt, withFaults } from "./faults.js";
