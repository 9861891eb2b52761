import type { Board } from "@joan-agents/core";
import { linkedFiles } from "@joan-agents/core/adapter";
import { type Client, HOSTED } from "./client.js";
import type { Project } from "./project.js";

/** Whatever host or path comes before it, the file is requested from this project. A name cannot start with a dot, as `..` does. */
const UPLOAD_LINK = /\/uploads\/[\da-f]{32}\/(?!\.|%2e)[^\s"'()<>[\]{}/\\?#]+/;
/** Where GitLab.com redirects a download to. */
const HOSTED_STORAGE = /^https:\/\/(?:storage\.googleapis\.com|[\w.-]+\.gitlab-static\.net)$/;

/** Uploads appear only as links in a text. The API serves them from GitLab 17.4 on. */
export function issueAttachments(client: Client, project: Project): NonNullable<Board["listAttachments"]> {
  const isFileHost = ({ origin }: URL): boolean => client.root === HOSTED && HOSTED_STORAGE.test(origin);
  return async (task, comments) =>
    linkedFiles(task, comments, UPLOAD_LINK).map(({ address, ...file }) => ({
      ...file,
      read: (options) => client.download(project.path + address, { ...options, isFileHost }),
    }));
}
