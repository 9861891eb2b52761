import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { send } from "../api.js";
import { ActionButton } from "../components/action-button.js";
import { ErrorNote } from "../components/placeholders.js";
import { useAction } from "../hooks/use-action.js";

interface Props {
  path: string;
  /** The revision on screen. When it is absent there is nothing to approve, and only the last error is shown. */
  revision: string | undefined;
  label: string;
  hasUnsentText: boolean;
  /** Something else is the better next step, so this is not the main button. */
  isOutdated?: boolean;
}

/** Approves what is on screen. If the person has typed something and not sent it, it asks first. */
export function Approval({ path, revision, label, hasUnsentText, isOutdated }: Props): VNode {
  const action = useAction();
  const [warnedAt, setWarnedAt] = useState<string>();
  const approve = (): Promise<void> => action.run(() => send(path, { revision }));
  return (
    <>
      {revision && (
        <ActionButton
          class={isOutdated ? "" : "primary wide"}
          meaning={revision}
          busy={action.busy}
          onClick={hasUnsentText ? () => setWarnedAt(revision) : approve}
        >
          {label}
        </ActionButton>
      )}
      {revision && hasUnsentText && warnedAt === revision && (
        <p class="note" data-tone="question" role="alert">
          What you typed has not been sent, and is not part of an approval.
          <ActionButton class="small" meaning={revision} busy={action.busy} onClick={approve}>
            Approve without it
          </ActionButton>
        </p>
      )}
      <ErrorNote error={action.error} />
    </>
  );
}
