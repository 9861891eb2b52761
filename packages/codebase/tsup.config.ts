import { library } from "../../tooling/library.js";

export default library({ index: "src/index.ts", "scan-thread": "src/rank/scan-thread.ts" });
