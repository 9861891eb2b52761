// Jira can delete an attachment when its media node leaves a description, so no edit may drop one.
import type { AdfNode } from "@joan-agents/adf";

const isUpload = ({ type, attrs }: AdfNode): boolean =>
  (type === "media" || type === "mediaInline") && attrs?.id !== undefined;

/** The nodes that show an uploaded file, at any depth. */
export function uploadsIn(node: AdfNode | null | undefined): AdfNode[] {
  if (!node) return [];
  return isUpload(node) ? [node] : (node.content ?? []).flatMap(uploadsIn);
}

/** Top-level blocks that show the files of `node` for which `isLost` holds. */
function blocksFor(node: AdfNode, isLost: (upload: AdfNode) => boolean): AdfNode[] {
  const lost = uploadsIn(node).filter(isLost);
  if (lost.length === 0) return [];
  if (node.type === "mediaSingle") return [node];
  if (node.type === "mediaGroup") return [{ ...node, content: lost }];
  if (node.type === "mediaInline") return [{ type: "paragraph", content: lost }];
  return (node.content ?? []).flatMap((child) => blocksFor(child, isLost));
}

/** `edited`, followed by the images and files of `original` that it no longer shows. */
export function withUploadsOf(original: AdfNode | undefined, edited: AdfNode): AdfNode {
  const shown = new Set(uploadsIn(edited).map(({ attrs }) => attrs?.id));
  const lost = original ? blocksFor(original, ({ attrs }) => !shown.has(attrs?.id)) : [];
  return { ...edited, content: [...(edited.content ?? []), ...lost] };
}
