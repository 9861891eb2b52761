import type { Board } from "@joan-agents/core";
import { verifiedBody, webhookPayload } from "@joan-agents/core/adapter";
import * as z from "zod";
import type { Accounts } from "./accounts.js";
import type { Repository } from "./repository.js";

const SIGNED = { service: "Gitea", variable: "GITEA_WEBHOOK_SECRET", signature: "x-gitea-signature" };

const issueEvent = z.object({
  action: z.string(),
  repository: z.object({ full_name: z.string() }),
  issue: z.object({ number: z.int().positive(), pull_request: z.object({}).nullish() }),
  sender: z.object({ login: z.string() }),
});

/** Gitea signs no time, so a late delivery cannot be refused. It is harmless, since it only prompts a read. */
export function webhookParser(
  secret: string | undefined,
  repository: Repository,
  accounts: Accounts,
): NonNullable<Board["parseWebhook"]> {
  return async (request) => {
    const body = await verifiedBody(request, { ...SIGNED, secret });
    const deliveryId = request.headers.get("x-gitea-delivery") ?? undefined;
    const event = request.headers.get("x-gitea-event");
    if (event !== "issues" && event !== "issue_comment") return { taskIds: [], deliveryId };

    const { action, issue, sender, repository: from } = webhookPayload("Gitea", body, issueEvent);
    if (issue.pull_request || !repository.isNamed(from.full_name)) return { taskIds: [], deliveryId };
    // The agents' own edits are delivered too. Gitea sends nothing twice, so a failed look-up must not refuse it.
    const textEdited =
      event === "issues" &&
      action === "edited" &&
      sender.login !== (await accounts.self().catch(() => undefined))?.login;
    return { taskIds: [String(issue.number)], deliveryId, textEdited };
  };
}
