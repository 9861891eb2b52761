import type { Board, CallOptions } from "@joan-agents/core";
import { linkedFiles } from "@joan-agents/core/adapter";
import * as z from "zod";
import type { Client } from "./client.js";
import type { Repository } from "./repository.js";

/** Where github.com redirects a download to. */
const FILE_HOST =
  /^(?:[\w-]+\.githubusercontent\.com|github-production-(?:user-asset-6210df|repository-file-5c1aeb)\.s3\.amazonaws\.com)$/;
const SIGNED_IMAGE = /https:\/\/private-user-images\.githubusercontent\.com\/[^\s"<>]+/g;
const renderedReply = z.object({ body_html: z.string().nullish() });

/**
 * GitHub has no API for uploads, so they are found as links. They are downloaded without the token: with it, anyone
 * could link to a file of another private repository and have the agents read it.
 */
export function issueAttachments(
  client: Client,
  repository: Repository,
): NonNullable<Board["listAttachments"]> {
  const site = new URL(client.baseUrl).origin.replace("//api.", "//");
  const folders = ["user-attachments", repository.name]
    .flatMap((owner) => [`${site}/${owner}/assets`, `${site}/${owner}/files`])
    .concat("https://user-images.githubusercontent.com")
    .map((folder) => folder.replace(/[.[\]]/g, "\\$&"));
  const uploadLink = new RegExp(String.raw`(?:${folders.join("|")})(?:/[\w%+-]+(?:\.[\w%+-]+)*)+`);
  const isFileHost = (url: URL): boolean =>
    url.origin === site || (url.protocol === "https:" && FILE_HOST.test(url.host));

  /** A private repository's images have a signed address in the rendered text, which is valid for a few minutes. */
  async function signedAddress(
    path: string,
    address: string,
    options?: CallOptions,
  ): Promise<string | undefined> {
    const [, imageId] = /\/assets\/(?:\d+\/)?([\da-f-]{36})$/.exec(address) ?? [];
    if (!imageId) return undefined;
    const headers = { accept: "application/vnd.github.full+json" };
    const { body_html } = await client.json("GET", path, renderedReply, { ...options, headers });
    return body_html
      ?.match(SIGNED_IMAGE)
      ?.find((url) => url.includes(imageId))
      ?.replaceAll("&amp;", "&");
  }

  return async (task, comments) =>
    linkedFiles(task, comments, uploadLink).map(({ address, ...file }) => ({
      ...file,
      async read(options) {
        const path = file.commentId
          ? `${repository.path}/issues/comments/${file.commentId}`
          : repository.issuePath(task.id);
        const signed = await signedAddress(path, address, { signal: options.signal });
        return client.download(signed ?? address, { ...options, isFileHost, anonymous: true });
      },
    }));
}
