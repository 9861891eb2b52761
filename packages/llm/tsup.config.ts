import { library } from "../../tooling/library.js";

export default library({
  index: "src/index.ts",
  anthropic: "src/providers/anthropic.ts",
  openai: "src/providers/openai.ts",
});
