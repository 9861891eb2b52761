import { expect, it } from "vitest";
import { safeLine } from "../src/markdown/safe.js";

const PROFILE = "https://linear.app/acme/profiles/ann";

it.each([`Ask ${PROFILE}.`, `Ask <${PROFILE}>.`, `Ask [Ann](${PROFILE}).`])(
  "%s notifies nobody on Linear, where a profile's address is a mention",
  (text) => expect(safeLine(text)).toContain(`\`${PROFILE}\``),
);
