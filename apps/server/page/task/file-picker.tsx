import type { VNode } from "preact";
import { useRef, useState } from "preact/hooks";
import { ApiError } from "../api.js";

const MAX_MIB = 10;

/** The files that go with a new task or a comment. */
interface Uploads {
  files: File[];
  set(files: File[]): void;
  /** Takes these off the list, and keeps any that were added while they were being sent. */
  forget(sent: File[]): void;
  /** A form's `onPaste`, which takes a screenshot from the clipboard. */
  onPaste(event: ClipboardEvent): void;
  /** The files as the API takes them. */
  encode(): Promise<{ name: string; bytes: string }[]>;
}

function base64Of(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split(",")[1] ?? "");
    reader.onerror = () => reject(new ApiError(400, `${file.name} cannot be read. Attach it again.`));
    reader.readAsDataURL(file);
  });
}

/** The unsent files of each form. A draft cannot store them, so the browser asks before the page is left. */
const unsent = new Map<string, File[]>();
addEventListener("beforeunload", (event) => {
  if ([...unsent.values()].some((files) => files.length > 0)) event.preventDefault();
});

/** `form` names the form, so that its files are still there when the person comes back to it. */
export function useUploads(form: string, isAllowed: boolean, onChange?: () => void): Uploads {
  const [files, showFiles] = useState(unsent.get(form) ?? []);
  function setFiles(next: File[]): void {
    unsent.set(form, next);
    showFiles(next);
  }
  function set(next: File[]): void {
    setFiles(next);
    onChange?.();
  }
  return {
    files,
    set,
    forget: (sent) => setFiles((unsent.get(form) ?? []).filter((file) => !sent.includes(file))),
    onPaste({ clipboardData }) {
      // A spreadsheet copies its cells both as text and as a picture, and the person means the text.
      const isText = clipboardData?.types.includes("text/plain");
      if (isAllowed && clipboardData?.files.length && !isText) set([...files, ...clipboardData.files]);
    },
    async encode() {
      if (files.reduce((sum, { size }) => sum + size, 0) > MAX_MIB * 2 ** 20)
        throw new ApiError(413, `The files are over ${MAX_MIB} MiB together. Remove some, and send again.`);
      return Promise.all(files.map(async (file) => ({ name: file.name, bytes: await base64Of(file) })));
    },
  };
}

export function FilePicker({ uploads: { files, set } }: { uploads: Uploads }): VNode {
  const input = useRef<HTMLInputElement>(null);
  function add({ currentTarget }: { currentTarget: HTMLInputElement }): void {
    set([...files, ...(currentTarget.files ?? [])]);
    currentTarget.value = "";
  }
  return (
    <p class="buttons">
      <input ref={input} type="file" multiple hidden onChange={add} />
      <button type="button" class="button small" onClick={() => input.current?.click()}>
        Attach files
      </button>
      {files.map((file, at) => (
        <button
          key={at}
          type="button"
          class="tag"
          aria-label={`Remove ${file.name}`}
          onClick={() => set(files.toSpliced(at, 1))}
        >
          {file.name} ×
        </button>
      ))}
    </p>
  );
}
