import iconv from "iconv-lite";
import { chardet } from "jschardet";

/** What editors and spreadsheets save text in. With more candidates, short texts are guessed wrongly. */
const ENCODINGS = [
  "ascii",
  "utf-8",
  "utf-8-sig",
  "utf-16",
  "utf-16-le",
  "utf-16-be",
  "utf-32",
  "windows-1252",
];

/** The text of a file in UTF-8, UTF-16 or Windows-1252, less its byte-order mark. `warn` hears when letters may be wrong. */
export function decodeText(bytes: Buffer, warn?: (message: string) => void): string {
  // All bytes count, since the first accent can come late.
  const { encoding } = chardet.detect(bytes, { includeEncodings: ENCODINGS, maxBytes: bytes.length + 1 });
  const text = iconv.decode(bytes, encoding?.replace(/-sig$/i, "") ?? "utf-8").replace(/^\uFEFF+/, "");
  if (encoding === "Windows-1252") {
    warn?.("The file is not UTF-8, and was read as Windows-1252. If letters look wrong, save it as UTF-8.");
  } else if (text.includes("\uFFFD") && !bytes.includes("\uFFFD")) {
    warn?.("The file has damaged letters, which are shown as \uFFFD. Mend them, and save it as UTF-8.");
  }
  return text;
}
