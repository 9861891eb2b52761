import { systemClock } from "../../clock.js";
import type { WebhookEvent } from "../../contracts/board.js";
import { ensure, failureOf, show, skip, wording } from "../check.js";
import type { Check } from "../harness.js";
import { uniqueWord } from "../harness.js";
import { asDocument } from "../shapes.js";

const WATCH_PATIENCE_MS = 10_000;

const second = (time: string): number => Math.floor(Date.parse(time) / 1000);

async function mentions(events: AsyncIterable<WebhookEvent>, id: string): Promise<boolean> {
  for await (const { taskIds } of events) if (taskIds.includes(id)) return true;
  return false;
}

export const capabilityChecks: Check[] = [
  {
    name: "documents",
    async run({ board: { documents }, add, say }) {
      if (!documents) skip("the board has no documents, so plans go into the thread");
      const [{ id }, other] = [await add(), await add()];
      const plan = `# Plan\n\n${"Step 导出 🚀\n\n".repeat(2000)}End`;
      await documents.put(id, { name: "plan.md", content: "First draft" });
      await documents.put(id, { name: "notes.md", content: "Notes" });
      const before = await say(id, "Before");
      await documents.put(id, { name: "plan.md", content: plan });
      const after = await say(id, "After");
      if (!documents.get) return;

      const expected = [
        [id, "notes.md", "Notes"],
        [id, "plan.md", plan],
        [id, "absent.md", undefined],
        [other.id, "plan.md", undefined],
      ] as const;
      for (const [taskId, name, content] of expected) {
        const found = await documents.get(taskId, name);
        ensure(
          found === undefined || content === undefined
            ? found === content
            : wording(asDocument("documents.get", found).content) === wording(content),
          `documents.get of ${name} gave ${show(found)}, and should give ${show(content)}.`,
          "Keep one document for each task and name. put replaces it, and get returns undefined when there is none. " +
            "Offer get only where only trusted people can write documents.",
        );
      }
      const { updatedAt } = asDocument("documents.get", await documents.get(id, "plan.md"));
      ensure(
        second(before.createdAt) <= second(updatedAt) && second(updatedAt) <= second(after.createdAt),
        `A document that was replaced between comments of ${before.createdAt} and ${after.createdAt} has updatedAt ${updatedAt}.`,
        "Give the time of the last change, by the tracker's clock. It decides whether an approval still holds.",
      );
    },
  },
  {
    name: "imports",
    async run({ board, read, columns }) {
      if (!board.importTasks) skip("the board has no importTasks");
      const [first, next] = [uniqueWord(), uniqueWord()];
      const row = { description: "", column: columns.todo };
      const counts = [
        await board.importTasks([{ ...row, id: first, title: "Original" }]),
        await board.importTasks([first, next].map((id) => ({ ...row, id, title: "Second import" }))),
      ].map(({ imported }) => imported);
      const titles = [(await read(first)).title, (await read(next)).title];
      ensure(
        show([counts, titles]) ===
          show([
            [1, 1],
            ["Original", "Second import"],
          ]),
        `Importing one row, and then that row and another, counted ${show(counts)} and left the titles ${show(titles)}.`,
        "Keep each row's id, leave a task that exists as it is, and count only the new ones.",
      );
    },
  },
  {
    name: "webhooks",
    async run({ board }) {
      if (!board.parseWebhook) skip("the board has no parseWebhook");
      const unsigned = new Request("http://localhost/webhook", { method: "POST", body: "{}" });
      ensure(
        await failureOf(async () => board.parseWebhook?.(unsigned)),
        "parseWebhook accepted a delivery that has no signature.",
        'Verify the signature first, and throw an "auth" BoardError when it is absent or wrong, or there is no secret.',
      );
    },
  },
  {
    name: "watching",
    async run({ board, add, say }) {
      if (!board.watch) skip("the board has no watch");
      const { id } = await add();
      const stop = new AbortController();
      try {
        const [noticed] = await Promise.all([
          Promise.race([
            mentions(board.watch({ signal: stop.signal }), id),
            systemClock.sleep(WATCH_PATIENCE_MS, stop.signal),
          ]),
          say(id, "Hello"),
        ]);
        ensure(
          noticed,
          "watch did not report a task that got a comment.",
          "Yield the id of each task whose text, column, tags or thread changes, until the signal aborts.",
        );
      } finally {
        stop.abort();
      }
    },
  },
];
