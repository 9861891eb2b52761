import { BoardError, type CallOptions, InputError } from "@joan-agents/core";
import {
  checkedToken,
  checkedUrl,
  createHttp,
  type Http,
  type Refusal,
  type Reply,
  retryAfterMs,
} from "@joan-agents/core/adapter";
import * as z from "zod";
import { type Account, accountReply } from "./replies.js";

/** How to reach a Jira Cloud site. */
export interface JiraConnection {
  /** The site, such as `https://acme.atlassian.net`. */
  apiUrl: string;
  /** The address of the token's account. */
  email: string;
  token: string;
  /** The site's id. With it, requests go through Atlassian's gateway, as a scoped token needs. */
  cloudId?: string;
  /** For one request. Default 30 seconds. */
  timeoutMs?: number;
}

/** Version 3 of the REST API. */
export interface Client extends Http {
  /** Where people open issues. */
  site: string;
  /** The token's account, never cached. Throws `auth` when Jira treats the request as anonymous. */
  account(options?: CallOptions): Promise<Account>;
  /** Throws an `InputError` if the server says that it is not Jira Cloud. */
  refuseDataCenter(options?: CallOptions): Promise<void>;
}

/** Jira translates names for the account. These headers are for requests whose names are compared with English ones. */
export const IN_ENGLISH = { "accept-language": "en", "x-force-accept-language": "true" };

const GATEWAY = "https://api.atlassian.com";
const CLOUD_ONLY = "Only Jira Cloud is supported, not Data Center or Server.";

const errorBody = z.object({
  errorMessages: z.array(z.string()).catch([]),
  errors: z.record(z.string(), z.string()).catch({}),
  message: z.string().catch(""),
});

function explain({ status, headers, data }: Reply): Refusal | undefined {
  // Jira can serve a bad token as an anonymous visitor, with a 200 and no issues.
  const login = headers.get("x-seraph-loginreason") ?? "";
  if (login.includes("AUTHENTICATION_DENIED")) {
    return {
      kind: "auth",
      remedy: "Jira has locked the account. Log in with a browser, and solve the CAPTCHA.",
    };
  }
  if (login.includes("AUTHENTICATED_FAILED")) return { kind: "auth", said: "the token was not accepted" };
  if (status < 400) return undefined;
  const { errorMessages = [], errors = {}, message } = errorBody.safeParse(data).data ?? {};
  const ofFields = Object.entries(errors).map(([field, text]) => `${field}: ${text}`);
  return {
    // Someone else changed the issue in the same moment.
    kind: status === 409 ? "unavailable" : undefined,
    said: [...errorMessages, ...ofFields, message].filter(Boolean).join(" "),
    retryAfterMs: status === 429 ? retryAfterMs(headers, "x-ratelimit-reset") : undefined,
  };
}

/** The site's root, also from the address of one of its pages. */
function siteOf(apiUrl: string): string {
  const site = checkedUrl(apiUrl, "Jira's `apiUrl`");
  const { hostname, origin } = new URL(site);
  return hostname.endsWith(".atlassian.net") ? origin : site.replace(/\/rest\/api(\/\w+)?$/, "");
}

export function createClient({ apiUrl, email, token, cloudId, timeoutMs }: JiraConnection): Client {
  const site = siteOf(apiUrl);
  const secret = checkedToken(
    token,
    "JIRA_API_TOKEN",
    "Set JIRA_API_TOKEN to a token from https://id.atlassian.com/manage-profile/security/api-tokens, and JIRA_EMAIL to its account's address.",
  );
  const user = email?.trim();
  if (!user) throw new InputError(`Set JIRA_EMAIL to the address of the token's account. ${CLOUD_ONLY}`);
  // A site on this machine is a proxy or a mock server, and serves as the gateway too.
  const gateway = site.startsWith("http:") ? site : GATEWAY;
  const root = cloudId ? `${gateway}/ex/jira/${encodeURIComponent(cloudId)}` : site;
  const scoped = cloudId
    ? "A scoped token needs read:jira-work, write:jira-work and read:jira-user."
    : `A scoped token needs \`board.cloudId\`, which ${site}/_edge/tenant_info shows.`;
  const refused = `Check JIRA_EMAIL and JIRA_API_TOKEN: a token lasts a year at most. ${scoped}`;
  const http = createHttp({
    service: "Jira",
    baseUrl: `${root}/rest/api/3`,
    auth: { authorization: `Basic ${Buffer.from(`${user}:${secret}`).toString("base64")}` },
    secrets: [secret],
    timeoutMs,
    explain,
    remedies: {
      auth: refused,
      forbidden: "The account lacks a permission in this project. `joan-agents doctor` names it.",
      "not-found": "Either it does not exist, or the account may not see it.",
    },
  });

  return {
    ...http,
    site,
    async account(options) {
      const { data } = await http.send("GET", "/myself", options);
      const account = accountReply.safeParse(data).data;
      if (account) return account;
      throw new BoardError(data ? "auth" : "unavailable", `Jira named no account for the token. ${refused}`);
    },
    async refuseDataCenter(options) {
      // Without the token, since failed logins lock an account there. Data Center has no version 3.
      const anonymous = createHttp({ service: "Jira", baseUrl: site, auth: {}, timeoutMs });
      for (const version of [3, 2]) {
        const server = await anonymous
          .json("GET", `/rest/api/${version}/serverInfo`, z.object({ deploymentType: z.string() }), options)
          .catch(() => undefined);
        if (server?.deploymentType === "Cloud") return;
        if (server) {
          throw new InputError(
            `${site} is self-hosted. ${CLOUD_ONLY} To plan its issues, export them and use \`joan-agents task import\`.`,
          );
        }
      }
    },
  };
}
