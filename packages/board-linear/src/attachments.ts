import type { Board } from "@joan-agents/core";
import { createHttp, linkedFiles } from "@joan-agents/core/adapter";
import { authorizationOf, type LinearConnection } from "./client.js";

/** Linear shows an uploaded file only as a link in the text. What it calls attachments are links to other services. */
export function uploadedFiles(connection: LinearConnection): NonNullable<Board["listAttachments"]> {
  const uploads = createHttp({
    service: "Linear's file storage",
    baseUrl: connection.uploadsUrl ?? "https://uploads.linear.app",
    auth: { authorization: authorizationOf(connection) },
    timeoutMs: connection.timeoutMs,
    // Anyone can paste a link to another workspace's file. Its refusal must not end the run as a bad key does.
    explain: ({ status }) => (status === 401 ? { kind: "forbidden" } : undefined),
  });
  const link = new RegExp(String.raw`${uploads.baseUrl.replace(/\W/g, "\\$&")}(?:/[\w-]+)+(?:\.\w+)?`);
  return async (task, comments) =>
    linkedFiles(task, comments, link).map(({ address, ...file }) => ({
      ...file,
      read: (options) => uploads.download(address, options),
    }));
}
