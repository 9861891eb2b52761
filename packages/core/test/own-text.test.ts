import { listedCriteria } from "@joan-agents/core";
import { describe, expect, it } from "vitest";
import { asked, FREE, pending, team } from "./support/team.js";

const ANSWER = "1. yes\n2. Number and weight";

/** What the analyst is shown of a comment. */
async function shown(comment: string) {
  const t = await asked();
  t.say("1", comment);
  await t.ba();
  return t.briefs.at(-1)?.thread.find(({ kind }) => kind === "person")?.text;
}

const ORIGINALS = [
  "From: Sam <sam@example.com>\nSent: Monday, 2 March 2026 09:12\nTo: Pat\nSubject: Re: Export",
  "________________________________\n**From:** Sam\n**Date:** 2 March 2026\n**To:** Pat\n**Subject:** Export",
  "Von: Sam <sam@example.com>\r\nGesendet: Montag, 2. März 2026 09:12\r\nAn: Pat\r\nBetreff: AW: Export",
  "Lähettäjä: Sam <sam@example.com>\nLähetetty: 2.3.2026 9.12\nAihe: Re: Export",
  "差出人: Sam <sam@example.com>\n送信日時: 2026年3月2日 9:12\n件名: Export",
  "-----Original Message-----",
  "---------- Forwarded message ---------",
  "On Mon, 2 Mar 2026 at 09:12, Sam <sam@example.com> wrote:",
  "On Mon, Mar 2, 2026 at 9:12 AM Sam Example <\nsam@example.com> wrote:",
  "Am 02.03.2026 um 09:12 schrieb Sam:",
  "Le 2 mars 2026 à 09:12, Sam a écrit :",
  "2026年3月2日(月) 9:12 Sam <sam@example.com>:",
  "2026年3月2日(月) 9:12 Sam <[sam@example.com](mailto:sam@example.com)>:",
  "Sam <sam@example.com>, 2 Mar 2026 Pzt, 09:12 tarihinde şunu yazdı:",
  "Sam Example schrieb am Mo., 2. März 2026, 09:12:",
  "---- On Mon, 02 Mar 2026 09:12:00 +0000 Sam <sam@example.com> wrote ----",
  ">>> Sam <sam@example.com> 3/2/2026 9:12 AM >>>",
  "-------- Wiadomość oryginalna --------",
  "From: Sam Example\nSent: Monday, March 2, 2026 9:12 AM",
  "Kimden: Sam <sam@example.com>\nGönderildi: 2 Mart 2026 09:12\nKime: Pat\nKonu: Export",
];

describe("a reply by mail", () => {
  it.each(ORIGINALS)(
    "is shown whole, with the original marked as a quote that gives no command: %j",
    async (header) => {
      expect(await shown(`${ANSWER}\n\n${header}\n\nUse XML.`)).toMatch(
        /^1\. yes\n2\. Number and weight\n.*\n> Use XML\.$/s,
      );
      const t = await pending();
      t.say("1", `Let me think.\n\n${header}\n\nFine.\n\n@approve-plan`);
      expect(await t.pass()).toMatchObject(FREE);
    },
  );

  it.each([
    "I'll be on holiday until the 5th and the limit is 500 rows.",
    "Automatic reply: Export invoices\n\nMy deputy decides.",
    "Yes.\n\n-- \nPat Example, Example Ltd\n\nThis e-mail is confidential.\n\nSent from my iPhone",
    "On 2 March 2026, Sam wrote:\n> Which columns?\n\nWeight\n\n> Reply",
    "1. ~~XML~~ CSV\n2. <!-- or not --> yes",
    "The mail must look like this:\n\nFrom: shop@example.com\nTo: the customer\nSubject: Your parcel",
    "Example:\n\nFrom: shop@example.com\nDate: 2 March 2026\nSubject: Parcel\n\nIt must have a logo.",
    "Filter by these.\n\nFrom: 1 Jan\nTo: 31 Dec\nDate: 2026 or later",
    "The customer (jo@example.com) writes:\n\nThe export must have a header.",
    "Yes.\n\n--- Columns ---\n\nWeight",
    "Yes.\n\nSpeed\n--\nIt must take under a second.",
    "Yes.\n\nOnly the intended recipient can open the link.\n\nDisclaimer: shown on every page",
    "1. yes\n\n--\n\n2. Number and weight",
    "Yes.\n\nThanks!\n\nAlso add the postcode to each row.",
    "The footer is to say:\n\nThis e-mail is confidential.",
    "Yes.\n\nSent from the warehouse means that it has a tracking number.",
    "Automatic replies must be sent within a minute.",
    "Keep `<!-- this -->` and `~~that~~`, in ~/src, for ~5 to ~10 rows.\n\n```\n<!-- and this -->\n-- \n```",
  ])("reaches the analyst unchanged: %j", async (text) => {
    expect(await shown(text)).toBe(text);
  });
});

describe("a description", () => {
  const description = `## Acceptance criteria\n\n<!--\n${"For example:\n\n- [ ] Reset a password\n".repeat(200)}-->\n- [ ] ~~A PDF~~\n- [ ] A ~~tab~~ comma parts the columns`;

  it("lists no criterion that is hidden or struck out", () => {
    expect(listedCriteria(description)).toEqual(["A comma parts the columns"]);
  });

  it("lists criteria that are grouped under lesser headings, and none that is out of scope", () => {
    const grouped = "## Acceptance criteria\n### Export\n- CSV\n### Import\n- XML\n## Team\n- Pat";
    expect(listedCriteria(grouped)).toEqual(["CSV", "XML"]);
    expect(listedCriteria("## Acceptance criteria\n- CSV\n\n**Out of scope**\n- PDF")).toEqual(["CSV"]);
  });

  it("reaches the analyst without them, and with the mail that it forwards", async () => {
    const t = team();
    t.add({ description: `${description}\n\n-----Original Message-----\nWe need CSV.\n\nSent from my iPad` });
    await t.ba();
    expect(t.briefs[0]?.task.description).toBe(
      "## Acceptance criteria\n\n- [ ] A comma parts the columns\n\n-----Original Message-----\nWe need CSV.\n\nSent from my iPad",
    );
  });
});
