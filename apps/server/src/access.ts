import { isIP } from "node:net";
import { InputError } from "@joan-agents/core";
import type { MiddlewareHandler } from "hono";
import { bearerAuth } from "hono/bearer-auth";
import { HTTPException } from "hono/http-exception";

const LOOPBACK = ["localhost", "127.0.0.1", "[::1]"];
const ALL_INTERFACES = ["0.0.0.0", "[::]"];

const parseUrl = (text: string): URL | undefined => (URL.canParse(text) ? new URL(text) : undefined);

/** A name, address or URL as `URL.hostname` spells it. */
export function hostnameOf(host: string): string {
  const url = parseUrl(host.includes("://") ? host : `http://${isIP(host) === 6 ? `[${host}]` : host}`);
  if (!url?.hostname || url.hostname.includes("*")) {
    throw new InputError(`"${host}" is not a host. Give one name or address, such as agents.example.com.`);
  }
  return url.hostname;
}

/** Refuses requests that another site makes a browser send: by DNS rebinding (Host) or directly (Origin). */
export function ownSiteOnly(allowedHosts: readonly string[]): MiddlewareHandler {
  const names = new Set([...LOOPBACK, ...allowedHosts.map(hostnameOf)]);
  // Rebinding needs a name, so a server on every interface can answer to whichever address reached it.
  const anyAddress = ALL_INTERFACES.some((address) => names.has(address));
  const isOurs = ({ hostname }: URL): boolean =>
    names.has(hostname) || (anyAddress && isIP(hostname.replace(/^\[|\]$/g, "")) !== 0);
  // A proxy may rewrite Host, and leaves Origin as the public name.
  const isProxy = ({ protocol, hostname, port }: URL): boolean =>
    protocol === "https:" && port === "" && names.has(hostname) && !LOOPBACK.includes(hostname);

  return async (c, next) => {
    const site = parseUrl(`http://${c.req.header("Host") ?? new URL(c.req.url).host}`);
    if (!site || !isOurs(site)) {
      throw new HTTPException(403, {
        message: "This server does not answer to that host name. Start it with --allow-host NAME.",
      });
    }
    const origin = c.req.header("Origin");
    if (origin !== undefined) {
      const from = parseUrl(origin);
      if (!from || (from.host !== site.host && !isProxy(from))) {
        throw new HTTPException(403, { message: "Requests from other sites are refused." });
      }
    }
    await next();
  };
}

const toBase64 = (text: string): string => Buffer.from(text).toString("base64");

/** Answers 401 unless the request has the token. */
export function bearerOnly(token: string): MiddlewareHandler {
  if (!/^[\x21-\x7e]+$/.test(token)) {
    throw new InputError("The access token must be printable ASCII with no spaces, to fit an HTTP header.");
  }
  const checkToken = bearerAuth({ token: toBase64(token) });
  return async (c, next) => {
    // `bearerAuth` takes only the characters of base64, and a token that a person chose can have others.
    const header = c.req.header("Authorization") ?? "";
    c.req.raw.headers.set("Authorization", header.replace(/\S+$/, toBase64));
    await checkToken(c, async () => {}).catch(() => {
      c.header("WWW-Authenticate", "Bearer");
      throw new HTTPException(401, { message: "Send the access token as `Authorization: Bearer TOKEN`." });
    });
    await next();
  };
}
