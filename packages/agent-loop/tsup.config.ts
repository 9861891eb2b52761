import { library } from "../../tooling/library.js";

export default library();
