import { library } from "../../tooling/library.js";

export default library({ index: "src/index.ts", checkout: "src/checkout.ts" });
