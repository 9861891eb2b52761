import { isRecord } from "../config/normalise.js";

const DEEPEST_NESTING = 30;

function childrenOf(node: Record<string, unknown>, depth: number): string[] {
  return Array.isArray(node.content) ? node.content.map((child) => render(child, depth + 1)) : [];
}

function listItem(marker: string, text: string): string {
  return marker + text.replace(/\n+/g, `\n${" ".repeat(marker.length)}`);
}

function renderText({ text, marks }: Record<string, unknown>): string {
  const styles = Array.isArray(marks) ? marks.filter(isRecord) : [];
  const link = styles.find(({ type }) => type === "link")?.attrs;
  const words = typeof text === "string" ? text : "";
  const shown = styles.some(({ type }) => type === "code") ? `\`${words}\`` : words;
  return isRecord(link) && typeof link.href === "string" ? `[${shown}](${link.href})` : shown;
}

function render(node: unknown, depth: number): string {
  if (!isRecord(node)) return "";
  if (depth > DEEPEST_NESTING) return "[nested too deeply to import]";
  const attrs = isRecord(node.attrs) ? node.attrs : {};
  const children = childrenOf(node, depth);
  switch (node.type) {
    case "text":
      return renderText(node);
    case "hardBreak":
      return "\n";
    case "paragraph":
      return children.join("");
    case "heading":
      return `## ${children.join("")}`;
    case "codeBlock":
      return `\`\`\`\n${children.join("")}\n\`\`\``;
    case "blockquote":
      return children.join("\n\n").replace(/^/gm, "> ");
    case "bulletList":
      return children.map((item) => listItem("- ", item)).join("\n");
    case "orderedList":
      return children.map((item, at) => listItem(`${at + 1}. `, item)).join("\n");
    case "taskItem":
      return listItem(attrs.state === "DONE" ? "- [x] " : "- [ ] ", children.join(""));
    case "taskList":
    case "table":
      return children.join("\n");
    case "tableRow":
      return `| ${children.join(" | ")} |`;
    default: {
      // Mentions, emoji and link cards hold their text in an attribute.
      const label = attrs.text ?? attrs.url;
      return typeof label === "string" ? label : children.filter(Boolean).join("\n\n");
    }
  }
}

/** The Markdown of a rich-text field as Jira Cloud's API gives it, in Atlassian Document Format. */
export function jiraDocumentToMarkdown(document: Record<string, unknown>): string {
  return render(document, 0);
}
