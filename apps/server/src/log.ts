/** Something that the server did or refused. It never holds the token or a request's body. */
export interface LogEntry {
  level: "info" | "warn" | "error";
  type: "webhook" | "request" | "watch";
  message: string;
  /** The HTTP status of the reply. */
  status?: number;
  taskIds?: string[];
}

export type Log = (entry: LogEntry) => void;
