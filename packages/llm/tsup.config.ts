import { library } from "../../tooling/library.js";

export default library({
  index: "src/index.ts",
  anthropic: "src/providers/anthropic.ts",
  "claude-code": "src/providers/claude-code.ts",
  config: "src/config.ts",
  openai: "src/providers/openai.ts",
});
