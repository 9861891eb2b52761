import files from "virtual:review-page";
import { Hono } from "hono";
import { secureHeaders } from "hono/secure-headers";

const ROUTES = [
  { path: "/", file: "index.html", type: "text/html" },
  { path: "/page.js", file: "page.js", type: "text/javascript" },
  { path: "/page.css", file: "page.css", type: "text/css" },
  { path: "/icon.svg", file: "icon.svg", type: "image/svg+xml" },
] as const;

/** Only our own files load, and the browser refuses to turn any string into markup or script. */
export const securityHeaders = secureHeaders({
  contentSecurityPolicy: {
    defaultSrc: ["'none'"],
    scriptSrc: ["'self'"],
    styleSrc: ["'self'"],
    imgSrc: ["'self'", "blob:"],
    connectSrc: ["'self'"],
    baseUri: ["'none'"],
    formAction: ["'none'"],
    frameAncestors: ["'none'"],
    requireTrustedTypesFor: ["'script'"],
  },
  xFrameOptions: "DENY",
  // The proxy that terminates TLS decides about this header.
  strictTransportSecurity: false,
});

/** The review page's files. They hold nothing about the board, so they need no token. */
export function pageRoutes(): Hono {
  const routes = new Hono();
  for (const { path, file, type } of ROUTES) {
    routes.get(path, (c) =>
      c.body(files[file], 200, { "Content-Type": `${type}; charset=utf-8`, "Cache-Control": "no-cache" }),
    );
  }
  return routes;
}
