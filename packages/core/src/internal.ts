// What the project's own packages share with core. It is not documented, and any release can change it.
export { type Connection, connect } from "./board/connection.js";
export { readTask } from "./board/inspect.js";
export { mapTasks } from "./board/open-tasks.js";
export { unreadCode } from "./build/compare.js";
export { addTask } from "./client/edits.js";
export { systemClock } from "./clock.js";
export { isRecord } from "./config/normalise.js";
export { verdictSchema } from "./contracts/verdict.js";
export { findingsSchema } from "./contracts/verifier.js";
export { inDependencyOrder } from "./dependency-order.js";
export { messageOf } from "./errors.js";
export {
  answerSpec,
  findingsSpec,
  planOrPushbackSpec,
  planSpec,
  type ResultSpec,
  verdictSpec,
} from "./judge/result-specs.js";
export { parser } from "./markdown/parser.js";
export { isLineBreak, openFence } from "./markdown/tree.js";
export { isChore } from "./plan/chore.js";
export { withoutBlock } from "./plan/description-block.js";
export { isPlanFile } from "./plan/render.js";
export { inExecutionOrder, planSchema } from "./plan/schema.js";
export { renderAnswers } from "./questions/answers.js";
export { questionList, readQuestions } from "./questions/list.js";
export { numberQuestions, wordingOf } from "./questions/numbers.js";
export { boundReply, questionState } from "./questions/replies.js";
export { scoreDuplicates } from "./related/evaluate.js";
export { finishSteps } from "./runner/run-agents.js";
export { inProcessDispatcher } from "./runner/work-queue.js";
export { maskSecrets } from "./secrets.js";
export { checkApprovers } from "./setup/board-checks.js";
export { findWorkLeftOut } from "./setup/only-tag.js";
export { requirePublicCode } from "./setup/public-code.js";
export { memoryLedger } from "./spend/spend.js";
export { openTaskIndex } from "./task-index/task-index.js";
export { plansChanging } from "./team/conflicts.js";
export { filesOf } from "./team/planned-work.js";
export { contentOf } from "./thread/fingerprint.js";
export { sameName } from "./workflow/options.js";
