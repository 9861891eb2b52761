import { expect, it } from "vitest";
import { doc, paragraph } from "../../../packages/board-jira/test/support/jira.js";
import { IMAGE } from "../../../packages/board-jira/test/support/native.js";
import { EMAIL, setUp } from "../../../packages/board-jira/test/support/server.js";
import { workspace } from "./support/cli.js";

it("init finds Jira's criteria field, which tasks then show, and an edit keeps the image", async () => {
  const { jira, apiUrl } = await setUp();
  jira.customFields = [{ id: "customfield_9", name: "Acceptance Criteria" }];
  const issue = jira.add({
    description: doc(paragraph("Accountants need to export the list of invoices as a CSV file."), IMAGE),
    customfield_9: doc(paragraph("Clicking Export downloads invoices.csv with one row for each invoice.")),
  });
  const cli = workspace({}, { JIRA_EMAIL: EMAIL, JIRA_API_TOKEN: "classic" });
  for (const command of [
    ["init", "--board", "jira", "--api-url", apiUrl, "--project", "SHOP", "--llm", "none"],
    ["doctor"],
    ["task", "edit", "SHOP-1", "--description", "Accountants need to export all invoices as a CSV file."],
  ]) {
    expect(await cli.run(command)).toMatchObject({ code: 0 });
  }
  expect(cli.read(".joan-agents.json")).toContain('"branch": "feature/{key}-{title}"');
  expect(issue.fields.description.content.at(-1)).toEqual(IMAGE);
  expect((await cli.run(["task", "show", "SHOP-1"])).stdout).toMatch(/Acceptance criteria.*invoices\.csv/s);
});
