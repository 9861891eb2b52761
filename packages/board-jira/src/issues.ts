import { BoardError, type CallOptions } from "@joan-agents/core";
import { failedWith, type Method, paged, type Reply } from "@joan-agents/core/adapter";
import * as z from "zod";
import type { Client } from "./client.js";
import type { JiraProject } from "./project.js";
import { issueRef } from "./replies.js";

/** What to read of an issue. */
interface View<Shape> {
  shape: z.ZodType<Shape>;
  fields: string[];
  properties?: string[];
  expand?: string;
}

/** A search in the project. */
interface Query {
  /** JQL clauses that must all hold. */
  where?: string[];
  order?: string;
  /** The largest number of issues. Without it, every page is read. */
  limit?: number;
}

/** Reads and writes a project's issues, and makes up for a search index that lags behind them. */
export interface Issues {
  /** Never stale. `undefined` for an issue that is gone, hidden or in another project. */
  find<Shape extends { key: string }>(
    id: string,
    view: View<Shape>,
    options?: CallOptions,
  ): Promise<Shape | undefined>;
  /** Like `find`, but throws `not-found`. */
  get<Shape extends { key: string }>(id: string, view: View<Shape>, options?: CallOptions): Promise<Shape>;
  /** Current for the issues that this process wrote last, and up to minutes old for others. */
  search<Shape>(query: Query, view: View<Shape>, options?: CallOptions): AsyncGenerator<Shape>;
  /** The new issues that search does not know yet. Keys count up, so they are read one by one from the last known. */
  unindexed<Shape extends { key: string }>(view: View<Shape>, options?: CallOptions): AsyncGenerator<Shape>;
  /** A request about one issue. */
  send(method: Method, id: string, path: string, options?: Parameters<Client["send"]>[2]): Promise<Reply>;
  /** Changes fields. Jira does not check the edit screen. */
  edit(id: string, body: object, options?: CallOptions): Promise<void>;
  /** Makes later searches read this issue directly, and not from the index. */
  wrote(id: string): void;
}

const PAGE = 100;
const MAX_RECONCILED = 50;
/** Deleted and hidden issues leave gaps in the keys. */
const MAX_KEY_GAP = 3;
const ID_OR_KEY = /^(\d+|[a-z][a-z0-9_]*-\d+)$/i;

/** A JQL string. */
export const quoted = (text: string): string => `"${text.replace(/["\\]/g, "\\$&")}"`;

export function openIssues(client: Client, project: JiraProject): Issues {
  let written: string[] = [];
  const gone = (id: string): BoardError => new BoardError("not-found", `${project.key} has no issue ${id}.`);

  function wrote(id: string): void {
    if (/^\d+$/.test(id)) written = [...written.filter((other) => other !== id), id].slice(-MAX_RECONCILED);
  }

  const send: Issues["send"] = async (method, id, path, options) => {
    if (!ID_OR_KEY.test(id)) throw gone(id);
    if (method !== "GET") wrote(id);
    return client.send(method, `/issue/${id}${path}`, options).catch(async (error: unknown) => {
      // To an expired token, every issue is missing.
      if (failedWith(error, "not-found")) await client.account({ signal: options?.signal });
      throw error;
    });
  };

  const get: Issues["get"] = async (id, { shape, fields, properties, expand }, options) => {
    const query = { fields: fields.join(), properties: properties?.join(), expand };
    const issue = (await send("GET", id, "", { ...options, query })).parse(shape);
    if (!project.holds(issue)) throw gone(id);
    return issue;
  };

  const find: Issues["find"] = (id, view, options) =>
    get(id, view, options).catch((error: unknown) => {
      if (failedWith(error, "not-found")) return undefined;
      throw error;
    });

  function pages<Shape>(
    query: Query,
    view: View<Shape>,
    current: string[],
    options?: CallOptions,
  ): AsyncGenerator<Shape> {
    const { where = [], order, limit } = query;
    const request = {
      jql: [`project = ${quoted(project.key)}`, ...where].join(" AND ") + (order ? ` ORDER BY ${order}` : ""),
      fields: view.fields,
      properties: view.properties,
      reconcileIssues: current.length > 0 ? current.map(Number) : undefined,
    };
    const page = z.object({ issues: z.array(view.shape), nextPageToken: z.string().nullish() });
    let left = limit ?? Number.POSITIVE_INFINITY;
    return paged("Jira", async (nextPageToken: string | undefined) => {
      const body = { ...request, maxResults: Math.min(limit ?? PAGE, PAGE), nextPageToken };
      const reply = await client
        .json("POST", "/search/jql", page, { ...options, body })
        .catch(async (error: unknown) => {
          // If the token cannot see the project, Jira reports a mistake in the query. This throws the real cause.
          if (failedWith(error, "invalid", "not-found")) await project.refresh(options);
          throw error;
        });
      // To an expired token, every project is empty.
      if (reply.issues.length === 0 && !nextPageToken) await client.account(options);
      const items = reply.issues.slice(0, left);
      left -= items.length;
      return { items, next: left > 0 ? reply.nextPageToken || undefined : undefined };
    });
  }

  return {
    find,
    get,
    send,
    wrote,
    async edit(id, body, options) {
      await send("PUT", id, "", { ...options, body });
    },
    search: (query, view, options) => pages(query, view, written, options),
    async *unindexed(view, options) {
      const newest = pages(
        { order: "key DESC", limit: 1 },
        { shape: issueRef, fields: ["summary"] },
        [],
        options,
      );
      let last = 0;
      for await (const { key } of newest) last = Number(key.split("-").at(-1));
      for (let number = last + 1; number <= last + MAX_KEY_GAP; number++) {
        const issue = await find(`${project.key}-${number}`, view, options);
        if (!issue) continue;
        last = number;
        yield issue;
      }
    },
  };
}
