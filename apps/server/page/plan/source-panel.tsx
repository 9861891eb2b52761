import type { RootContent } from "hast";
import { common, createLowlight } from "lowlight";
import type { ComponentChild, VNode } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { SourceFile } from "../api.js";
import { citationsIn, type Place } from "../components/file-link.js";
import { ErrorNote } from "../components/placeholders.js";
import { useRead } from "../hooks/use-live.js";
import type { Screen } from "../task/screen.js";
import { Note } from "./note.js";

const highlighter = createLowlight(common);

/** Colouring a longer file would freeze the page. */
const MAX_COLOURED_LENGTH = 200_000;

function draw(node: RootContent): ComponentChild {
  if (node.type !== "element") return node.type === "text" && node.value;
  return <span class={[node.properties.className].flat().join(" ")}>{node.children.map(draw)}</span>;
}

function coloured({ path, text }: SourceFile): ComponentChild {
  const language = path.split(/[./]/).at(-1) ?? "";
  if (!highlighter.registered(language) || text.length > MAX_COLOURED_LENGTH) return text;
  return highlighter.highlight(language, text).children.map(draw);
}

function Listing({ file, lines }: { file: SourceFile; lines: Place["lines"] }): VNode {
  const frame = useRef<HTMLElement>(null);
  const code = useMemo(() => coloured(file), [file]);
  const numbers = file.text
    .trimEnd()
    .split("\n")
    .map((_, at) => at + 1);
  const [first = 0, last = 0] = lines ?? [];
  useLayoutEffect(() => {
    const top = frame.current?.querySelector("mark")?.offsetTop ?? 0;
    frame.current?.scrollTo(0, top - frame.current.clientHeight / 3);
  }, [first]);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <section ref={frame} class="listing" aria-label={file.path} tabIndex={0}>
      <div>
        {first > 0 && first <= numbers.length && (
          <mark
            title={`Cited from line ${first}`}
            style={{
              top: `${first - 1}lh`,
              height: `${Math.min(Math.max(last, first), numbers.length) - first + 1}lh`,
            }}
          />
        )}
        <pre class="line-numbers" aria-hidden="true">
          {numbers.join("\n")}
        </pre>
        <pre>{code}</pre>
      </div>
    </section>
  );
}

interface Props {
  screen: Screen;
  place: Place;
  onClose(): void;
}

/** A file as it was when the plan was written. A link that names no line opens at the first one that the plan cites. */
export function SourcePanel({ screen, place: { path, lines }, onClose }: Props): VNode {
  const { markdown = "", document: plan } = screen.plan.shown ?? {};
  const query = new URLSearchParams({ path, ...(plan?.commit && { commit: plan.commit }) });
  const { data: file, error } = useRead<SourceFile>(`source?${query}`);
  const cited = citationsIn(markdown, screen.cited).find((other) => other.path === path && other.lines);
  const isNew = plan?.subtasks.some(({ files }) =>
    files.some((it) => it.path === path && it.action === "create"),
  );

  const heading = useRef<HTMLHeadingElement>(null);
  useLayoutEffect(() => {
    const opener = document.activeElement;
    heading.current?.closest(".task-side")?.scrollTo(0, 0);
    heading.current?.focus({ preventScroll: true });
    return () => void (opener instanceof HTMLElement && opener.focus({ preventScroll: true }));
  }, []);

  return (
    <section class="panel source" aria-label="Source">
      <header>
        <h2 ref={heading} tabIndex={-1}>
          {path}
        </h2>
        <span class="hint">{file && (file.commit ? `at ${file.commit.slice(0, 10)}` : "as it is now")}</span>
        <button type="button" class="button small" aria-keyshortcuts="Escape" onClick={onClose}>
          Close the file
        </button>
      </header>
      {file ? (
        <Listing file={file} lines={lines ?? cited?.lines} />
      ) : isNew && error?.status === 404 ? (
        <p class="empty">The plan creates this file.</p>
      ) : (
        <div class="empty">{error ? <ErrorNote error={error} /> : "Loading the file…"}</div>
      )}
      <Note screen={screen} name={path} subject={`\`${path}\``} />
    </section>
  );
}
