import type { Context } from "../context.js";

/** The proxies that the environment names. */
interface Proxies {
  http?: URL;
  https: URL;
  /** The hosts that are reached directly, in the form of `NO_PROXY`. */
  exempt: string;
}

const LOOPBACK = ["localhost", "127.0.0.1", "[::1]"];

/** The lower-case name wins, as it does for curl. */
function variable({ env }: Context, name: string): string {
  return env[name.toLowerCase()]?.trim() || env[name]?.trim() || "";
}

function readAddress(context: Context, name: string): URL | undefined {
  const value = variable(context, name);
  if (!value) return undefined;
  const address = value.includes("://") ? value : `http://${value}`;
  if (/^https?:/i.test(address) && URL.canParse(address)) return new URL("/", address);
  // The value is not repeated, since it can hold a password.
  context.out.warn(`${name} is ignored. Give it an address such as http://user:password@proxy:3128.`);
  return undefined;
}

function readProxies(context: Context): Proxies | undefined {
  const http = readAddress(context, "HTTP_PROXY");
  const https = readAddress(context, "HTTPS_PROXY") ?? http;
  if (!https) return undefined;
  const listed = variable(context, "NO_PROXY");
  // A proxy on another machine cannot reach a server on this one, and must not see the token that is sent to it.
  const isRemote = [http, https].some((url) => url && !LOOPBACK.includes(url.hostname));
  const exempt = isRemote && listed !== "*" ? [listed, ...LOOPBACK].filter(Boolean).join(",") : listed;
  return { http, https, exempt };
}

/** Sends every `fetch` of this process through the environment's proxy, if it names one. */
export async function useProxy(context: Context): Promise<void> {
  const proxies = readProxies(context);
  if (!proxies) return;
  const { http, https, exempt } = proxies;
  const { setProxyAgent } = await import("./proxy-agent.js");
  setProxyAgent({ httpProxy: http?.href ?? "", httpsProxy: https.href, noProxy: exempt });
}

/** A sentence that names the proxies without their credentials, if there are any. */
export function describeProxy(context: Context): string | undefined {
  const proxies = readProxies(context);
  if (!proxies) return undefined;
  const { http, https, exempt } = proxies;
  const forHttp = http?.origin === https.origin ? "" : ` for HTTPS, and ${http?.origin ?? "none"} for HTTP`;
  return `The proxy is ${https.origin}${forHttp}.${exempt && ` It is not used for ${exempt}.`}`;
}
