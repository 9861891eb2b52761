import { library } from "../../tooling/library.js";
import { thirdPartyLicences } from "../../tooling/licences.js";
import { reviewPage, reviewPageSources } from "../../tooling/review-page.js";

export default {
  ...library({ index: "src/index.ts", mcp: "src/mcp/index.ts" }),
  esbuildPlugins: [reviewPage(), thirdPartyLicences(reviewPageSources)],
};
