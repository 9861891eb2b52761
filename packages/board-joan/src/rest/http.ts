import { BoardError } from "@joan-agents/core";
import { createHttp, failedWith, type Method, type Refusal, type Reply } from "@joan-agents/core/adapter";
import * as z from "zod";
import { version } from "../../package.json";
import { EDGE_BLOCK, REMEDIES } from "../failures.js";
import { wrongShape } from "../records.js";

export interface HttpOptions {
  /** Ends in `/api/v1`. */
  apiUrl: string;
  token: string;
  timeoutMs: number;
}

interface JoanHttp {
  /** The reply's JSON, or `undefined` when it is not JSON. */
  request(method: Method, path: string, signal?: AbortSignal, body?: object): Promise<unknown>;
  /** The file at an address that Joan gave out, which may be relative or on another host. */
  download(address: string, options: { signal?: AbortSignal; maxBytes?: number }): Promise<Uint8Array>;
}

const errorBody = z.object({ error: z.union([z.string(), z.object({ message: z.string() })]) });

function explain({ status, data }: Reply): Refusal | undefined {
  if (status === 403 && data === undefined) return { kind: "unavailable", remedy: EDGE_BLOCK };
  const said = errorBody.safeParse(data).data?.error;
  return { said: typeof said === "object" ? said.message : said };
}

export function joanHttp({ apiUrl, token, timeoutMs }: HttpOptions): JoanHttp {
  const { send, download } = createHttp({
    service: "Joan",
    baseUrl: apiUrl,
    auth: { authorization: `Bearer ${token}` },
    // The firewall in front of Joan blocks some libraries' default names.
    headers: { "user-agent": `joan-agents/${version}` },
    timeoutMs,
    remedies: REMEDIES,
    explain,
  });

  return {
    request: async (method, path, signal, body) => (await send(method, path, { signal, body })).data,

    async download(address, options) {
      const label = "the download of an attachment";
      const url = URL.parse(address, `${apiUrl}/`);
      if (!url?.protocol.startsWith("http")) throw wrongShape(label, "its address is not a web address");
      // Joan does not document where it stores files. The address comes from its API and never from a task's text.
      return download(url.href, { ...options, isFileHost: () => true }).catch((error: unknown) => {
        if (!failedWith(error, "auth", "forbidden", "not-found")) throw error;
        // Joan has just listed the file, so a refusal here means neither a bad login nor a missing plan.
        throw new BoardError("unavailable", `Joan refused ${label} that it had listed (${error.kind}).`);
      });
    },
  };
}
