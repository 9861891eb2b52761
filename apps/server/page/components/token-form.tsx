import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { refresh } from "../api.js";
import { offerToken, wasRefused } from "../token.js";
import { Placeholder } from "./placeholders.js";

export function TokenForm(): VNode {
  const [text, setText] = useState("");

  function submit(event: Event): void {
    event.preventDefault();
    offerToken(text);
    setText("");
    void refresh();
  }

  return (
    <main>
      <Placeholder title="This board needs its access token">
        <p>
          Open the link that <code>joan-agents serve</code> printed. If the server was started with{" "}
          <code>JOAN_AGENTS_TOKEN</code>, enter that value. Whatever you had typed is kept.
        </p>
        <form class="token-form" onSubmit={submit}>
          <input
            type="password"
            aria-label="Access token"
            placeholder="Access token"
            autocomplete="current-password"
            required
            value={text}
            onInput={(event) => setText(event.currentTarget.value)}
          />
          <button type="submit" class="button primary">
            Open the board
          </button>
        </form>
        {wasRefused() && (
          <p class="note" data-tone="question" role="alert">
            The last token was refused. A server that restarts makes a new one.
          </p>
        )}
      </Placeholder>
    </main>
  );
}
