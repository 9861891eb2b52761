import { library } from "../../tooling/library.js";

export default library({
  index: "src/index.ts",
  adapter: "src/adapter/index.ts",
  backlog: "src/backlog/index.ts",
  config: "src/config/index.ts",
  markdown: "src/markdown/index.ts",
  testing: "src/testing/index.ts",
});
