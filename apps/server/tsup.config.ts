import { library } from "../../tooling/library.js";
import { reviewPage } from "../../tooling/review-page.js";

export default {
  ...library({ index: "src/index.ts", mcp: "src/mcp/index.ts" }),
  esbuildPlugins: [reviewPage()],
};
