/** The review page's files by name, bundled from `../page` by the build. */
declare module "virtual:review-page" {
  const files: Record<"index.html" | "page.js" | "page.css" | "icon.svg", string>;
  export default files;
}
