import { withoutRetracted } from "../markdown/retracted.js";
import { withoutBlock } from "../plan/description-block.js";
import { withoutPartMark } from "./parts.js";

/** What a description asks for: all of it but the agents' own lines, HTML comments and struck-out text. */
export const requirementsIn = (description: string): string =>
  withoutRetracted(withoutPartMark(withoutBlock(description)));
