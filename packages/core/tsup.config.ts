import { library } from "../../tooling/library.js";

export default library({
  index: "src/index.ts",
  adapter: "src/adapter/index.ts",
  config: "src/config/index.ts",
  internal: "src/internal.ts",
  markdown: "src/markdown/index.ts",
  testing: "src/testing/index.ts",
});
