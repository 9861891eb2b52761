/** One write to a task. Columns and tags go by name. */
export type Write =
  | { type: "put-document"; name: string; content: string }
  | { type: "add-comment"; body: string; idempotencyKey: string }
  | { type: "set-description"; description: string }
  | { type: "move"; column: string }
  | { type: "remove-tag"; tag: string }
  | { type: "add-tag"; tag: string };
