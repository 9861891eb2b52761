import type { Board, Finding } from "@joan-agents/core";
import type { Project } from "./project.js";

export const AUTHORS_WITHOUT_IDS: Finding = {
  level: "error",
  message:
    '"workflow.approvers" is set, but this board does not tell who wrote a comment, so nobody can approve.',
  remedy:
    'On Joan, use the REST transport: set JOAN_AUTH_TOKEN and "board.transport": "rest". Otherwise remove the approvers.',
};

/** Whether the board says that no approver could ever be recognised. */
export function checkApprovers({ config }: Project, board: Board): Finding | undefined {
  return board.hidesAuthorIds && config.workflow.approvers?.length ? AUTHORS_WITHOUT_IDS : undefined;
}
