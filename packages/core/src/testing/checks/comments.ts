import { randomUUID } from "node:crypto";
import { ensure, ensureSuccess, show, skip, wording } from "../check.js";
import type { Check } from "../harness.js";

export const commentChecks: Check[] = [
  {
    name: "comments",
    async run({ add, say, thread }) {
      const [task, other] = [await add(), await add()];
      const bodies = ["First", "Same words", "Same words", "Last"];
      const ids: string[] = [];
      for (const body of bodies) ids.push((await say(task.id, body)).id);

      const comments = await thread(task.id);
      const read = comments.map(({ body }) => body.trim());
      ensure(
        show(read) === show(bodies),
        `The comments ${show(bodies)} were read back as ${show(read)}.`,
        "Return every comment, oldest first. Keep the tracker's order for equal times, and do not merge equal texts.",
      );
      ensure(
        new Set(ids).size === ids.length && comments.every(({ id }, index) => id === ids[index]),
        `addComment gave the ids ${show(ids)}, and listComments ${show(comments.map(({ id }) => id))}.`,
        "Give each comment one id that never changes.",
      );
      ensure(
        (await thread(other.id)).length === 0,
        "A task that nobody commented on has comments.",
        "Return only this task's comments, and leave out the tracker's activity log.",
      );
    },
  },
  {
    name: "own account",
    async run({ board, add, say, thread }) {
      const { id } = await add();
      const authors = [await say(id, "Hello"), ...(await thread(id))].map(({ author }) => author);
      if (board.account) authors.push(await board.account());
      for (const author of authors) {
        ensure(
          author.self !== false && author.id === authors[0]?.id,
          `The adapter describes its own account in different ways, or as another's: ${show(authors)}.`,
          "Give that account the same id in addComment, listComments and account, with `self` true or unset.",
        );
        ensure(
          author.trusted,
          `The adapter's own comment has the untrusted author ${show(author)}.`,
          "Mark the account that the adapter writes as trusted, or the agents ignore their own comments and post them again.",
        );
      }
    },
  },
  {
    name: "mentions",
    async run({ board }) {
      if (!board.mention) skip("the board has no mention");
      const own = await board.account?.();
      for (const account of [
        "",
        "acme/team",
        "one @two",
        "nobody@example.invalid",
        ...(own ? [own.id] : []),
      ]) {
        const mention = await board.mention(account);
        ensure(
          mention === undefined,
          `mention gave ${show(mention)} for ${show(account)}.`,
          "Resolve with undefined for anything but one other person's account.",
        );
      }
    },
  },
  {
    name: "repeated comments",
    async run({ board, add, thread }) {
      const { id } = await add();
      const draft = { body: "Sent twice", idempotencyKey: randomUUID() };
      await board.addComment(id, draft);
      await ensureSuccess(
        "addComment with a key that was used before",
        board.addComment(id, draft),
        "When the tracker says that it has this comment already, return that comment.",
      );
      const { length } = await thread(id);
      ensure(length > 0, "A comment that was sent twice is gone.", "Keep the first one.");
      if (length > 1)
        skip("the board ignores idempotency keys, so the runner's read-back alone prevents repeats");
    },
  },
  {
    name: "paging of comments",
    async run({ options, add, read, list, say, thread, newTag }) {
      const tag = await newTag();
      const { id } = await add({ tags: [tag] });
      const bodies = Array.from(
        { length: (options.pageSize ?? 100) + 5 },
        (_, index) => `Comment ${index + 1}`,
      );
      for (const body of bodies) await say(id, body);

      const threads = {
        listComments: await thread(id),
        "getTask's Task.comments": (await read(id)).comments,
        "listTasks' Task.comments": (await list({ tag, withComments: true })).find((task) => task.id === id)
          ?.comments,
      };
      for (const [source, comments] of Object.entries(threads)) {
        if (!comments) continue;
        ensure(
          comments.length === bodies.length,
          `${source} holds ${comments.length} of ${bodies.length} comments.`,
          "Follow every page of a thread. Leave Task.comments unset when you have only a part of it.",
        );
        const misplaced = comments.findIndex(
          ({ body }, index) => wording(body) !== wording(bodies[index] ?? ""),
        );
        ensure(
          misplaced < 0,
          `${source} holds ${show(comments[misplaced]?.body)} in place ${misplaced + 1}.`,
          "Put the whole thread in order, oldest first, after joining its pages.",
        );
      }
    },
  },
];
