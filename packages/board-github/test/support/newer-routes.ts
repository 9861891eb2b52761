const ok = (body, status = 200) => ({ status, body });
const refused = (status: number) => ({ status, body: { message: "Refused" } });

/** The routes that `emulate` lacks: sub-issues, dependencies, search with OR, and all of a repository's comments. */
export function newerRoutes(read: (path: string) => Promise<unknown>) {
  const links: { kind: string; from: number; to: number }[] = [];
  const issue = (number) => read(`/issues/${number}`);
  const linked = (kind, side, number) =>
    Promise.all(
      links
        .filter((link) => link.kind === kind && link[side] === number)
        .map((link) => issue(side === "from" ? link.to : link.from)),
    );
  async function everyIssue(query = "") {
    const found = [];
    for (let page = 1; found.length === (page - 1) * 100; page++) {
      found.push(...(await read(`/issues?state=all&per_page=100&page=${page}${query}`)));
    }
    return found;
  }

  return async (method: string, { pathname, searchParams }: URL, body) => {
    if (pathname === "/search/issues") {
      const words = [...searchParams.get("q").matchAll(/"(.+?)"/g)].map(([, word]) => word);
      const onlyClosed = searchParams.get("q").includes(" is:closed ");
      const issues = await everyIssue();
      const threads = new Map();
      for (const { number, comments } of searchParams.get("q").includes(",comments ") ? issues : []) {
        if (comments > 0) threads.set(number, JSON.stringify(await read(`/issues/${number}/comments`)));
      }
      const items = issues.filter(
        (each) =>
          (each.state === "closed" || !onlyClosed) &&
          words.some((word) => `${each.title} ${each.body} ${threads.get(each.number)}`.includes(word)),
      );
      return ok({ items: items.slice(0, Number(searchParams.get("per_page"))) });
    }
    if (pathname.endsWith("/issues/comments")) {
      const since = Date.parse(searchParams.get("since"));
      const commented = (await everyIssue()).filter(({ comments }) => comments > 0);
      const threads = await Promise.all(commented.map(({ number }) => read(`/issues/${number}/comments`)));
      return ok(threads.flat().filter(({ updated_at }) => Date.parse(updated_at) >= since));
    }

    const [, id, kind] =
      /\/issues\/(\d+)\/(parent|sub_issues|dependencies\/blocked_by)$/.exec(pathname) ?? [];
    if (!kind) return undefined;
    const from = Number(id);
    if (kind === "parent") {
      const [parent] = await linked("sub_issues", "to", from);
      return parent ? ok(parent) : refused(404);
    }
    if (method === "GET") return ok(await linked(kind, "from", from));
    const other = (await everyIssue()).find((each) => each.id === (body.sub_issue_id ?? body.issue_id));
    const isTaken = (link) =>
      link.kind === kind && link.to === other.number && (kind === "sub_issues" || link.from === from);
    if (!other || links.some(isTaken)) return refused(422);
    links.push({ kind, from, to: other.number });
    return ok(await issue(from), 201);
  };
}
