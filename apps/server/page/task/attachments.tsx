import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { readBytes, taskPath } from "../api.js";
import { ErrorNote } from "../components/placeholders.js";
import { useAction } from "../hooks/use-action.js";
import type { Screen } from "./screen.js";

/** Some trackers give a pasted image a name without an extension. */
const MAY_BE_IMAGE = /\.(?:png|jpe?g|gif|webp|avif)$|^[^.]*$/i;

/**
 * An address for a file's bytes. Its type never comes from the file, so HTML and SVG cannot run as this site. A
 * browser tells the raster formats apart by itself.
 */
async function addressOf(path: string, type: "image/png" | "application/octet-stream"): Promise<string> {
  return URL.createObjectURL(new Blob([await readBytes(path)], { type }));
}

function Attachment({ path, name }: { path: string; name: string }): VNode {
  const [image, setImage] = useState<string>();
  const action = useAction();
  useEffect(() => {
    // An image that cannot be read is still listed, and a click on its name says why.
    const address = MAY_BE_IMAGE.test(name) ? addressOf(path, "image/png").catch(() => undefined) : undefined;
    void address?.then(setImage);
    return () => void address?.then((url) => url && URL.revokeObjectURL(url));
  }, [path, name]);

  async function download(): Promise<void> {
    const href = await addressOf(path, "application/octet-stream");
    Object.assign(document.createElement("a"), { href, download: name }).click();
    URL.revokeObjectURL(href);
  }

  return (
    <li>
      {image && (
        <a href={image} target="_blank" rel="noopener">
          <img src={image} alt={name} onError={() => setImage(undefined)} />
        </a>
      )}
      <button type="button" class="file-link" aria-busy={action.busy} onClick={() => action.run(download)}>
        {name}
      </button>
      <ErrorNote error={action.error} />
    </li>
  );
}

/** The files of one comment or, without `commentId`, of the task itself. */
export function Attachments({ screen, commentId }: { screen: Screen; commentId?: string }): VNode | null {
  const files = screen.attachments.data?.filter((file) => file.commentId === commentId) ?? [];
  if (files.length === 0) return null;
  return (
    <ul class="attachments" aria-label="Attachments">
      {files.map(({ id, name }) => (
        <Attachment key={id} name={name} path={`${taskPath(screen.task.id)}/attachments/${id}`} />
      ))}
    </ul>
  );
}
