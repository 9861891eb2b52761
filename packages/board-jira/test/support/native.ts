import { paragraph } from "./jira.js";

export const MENTION = { type: "mention", attrs: { id: "5b10", text: "@Ann" } };
export const IMAGE = {
  type: "mediaSingle",
  attrs: { layout: "center" },
  content: [{ type: "media", attrs: { type: "file", id: "6e7c", collection: "", alt: "screen.png" } }],
};
/** A file that is no image. Its node does not name it. */
export const FILE = {
  type: "mediaGroup",
  content: [{ type: "media", attrs: { type: "file", id: "9a1f", collection: "" } }],
};
export const panel = (...content) => ({ type: "panel", attrs: { panelType: "warning" }, content });
export const taskItem = (localId, ...content) => ({
  ...paragraph(...content),
  type: "taskItem",
  attrs: { localId, state: "TODO" },
});

/** A description of things that Markdown cannot say. */
export const NATIVE = [
  paragraph("Ask ", MENTION, " by ", { type: "date", attrs: { timestamp: "1772323200000" } }),
  IMAGE,
  { type: "paragraph" },
  panel(
    paragraph("Never export drafts."),
    paragraph({ type: "status", attrs: { text: "RISK", color: "red" } }),
  ),
  { type: "extension", attrs: { extensionType: "com.example", extensionKey: "chart" } },
  { type: "taskList", attrs: { localId: "a" }, content: [taskItem("b", "Tell ", MENTION)] },
  paragraph({ type: "text", text: "In red", marks: [{ type: "textColor", attrs: { color: "#ff0000" } }] }),
  { type: "paragraph", content: [] },
];
