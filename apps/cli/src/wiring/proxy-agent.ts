import { EnvHttpProxyAgent, setGlobalDispatcher } from "undici";

/** Node's own `fetch` uses the dispatcher that undici sets. An empty address means no proxy. */
export function setProxyAgent(options: { httpProxy: string; httpsProxy: string; noProxy: string }): void {
  setGlobalDispatcher(
    new EnvHttpProxyAgent({
      ...options,
      // Many proxies allow CONNECT only to port 443, so plain HTTP is forwarded instead.
      proxyTunnel: false,
      // Each request has a time-out of its own, which for a slow model is longer than the default 300 s.
      headersTimeout: 0,
      bodyTimeout: 0,
    }),
  );
}
