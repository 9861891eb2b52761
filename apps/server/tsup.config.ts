import { library } from "../../tooling/library.js";

export default library({ index: "src/index.ts", mcp: "src/mcp/index.ts" });
