import type { Readable, Writable } from "node:stream";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import type { JSONRPCMessage } from "@modelcontextprotocol/sdk/types.js";

/** A request that the client has cancelled gets no reply, so the wait for the last replies has a limit. */
const LAST_REPLIES_MS = 5000;

/** The SDK's transport does not notice that the client has closed stdin. This one does. */
export class StdioTransport extends StdioServerTransport {
  /** Resolves when the client has closed stdin and its last requests are answered. */
  readonly finished: Promise<void>;
  private readonly unanswered = new Set<unknown>();
  private finishIfAnswered?: () => void;

  constructor(stdin: Readable, stdout: Writable) {
    super(stdin, stdout);
    this.onmessage = (message) => {
      if ("method" in message && "id" in message) this.unanswered.add(message.id);
    };
    this.finished = new Promise((finish) => {
      stdin.once("end", () => {
        setTimeout(finish, LAST_REPLIES_MS);
        this.finishIfAnswered = () => this.unanswered.size === 0 && finish();
        this.finishIfAnswered();
      });
    });
  }

  override async send(message: JSONRPCMessage): Promise<void> {
    await super.send(message);
    if (!("method" in message)) this.unanswered.delete(message.id);
    this.finishIfAnswered?.();
  }
}
