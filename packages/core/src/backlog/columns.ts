/** What exports call each part of a task, best first. A key that people use wins over a database's id. */
const NAMES = {
  id: "issuekey workitemkey key identifier number issuenumber id issueid taskid ticketid storyid cardid workitemid # no ref",
  title: "title summary name subject issuetitle tasktitle taskname cardname userstory story task",
  description:
    "description body issuedescription taskdescription carddescription desc details content notes text summary",
  criteria: "acceptancecriteria customfieldacceptancecriteria",
  priority: "prioritylabel priority",
  status: "statuscategory state status",
};

export type Part = keyof typeof NAMES;

const PARTS = Object.entries(NAMES).map(([part, names]) => [part as Part, names.split(" ")] as const);
const LONGEST_NAME = 100;

/** What is left of a column's name when case, spaces and punctuation do not count. */
export function foldName(name: string): string {
  return name.length > LONGEST_NAME ? "" : name.toLowerCase().replace(/[^\p{L}\p{N}#]/gu, "");
}

/** For each part of a task, the places in `names` of the columns that can hold it, best first. */
export function findColumns(names: readonly string[]): Record<Part, number[]> {
  const folded = names.map(foldName);
  const entries = PARTS.map(([part, known]) => [
    part,
    known.map((name) => folded.indexOf(name)).filter((at) => at >= 0),
  ]);
  const columns: Record<Part, number[]> = Object.fromEntries(entries);
  // "Summary" is the title on Jira, and the description beside a column that is called "Title".
  columns.description = columns.description.filter((at) => at !== columns.title[0]);
  return columns;
}

/** One row of a file, before it is read as a task. */
export interface Row {
  line: number;
  names: readonly string[];
  columns: Record<Part, number[]>;
  values: readonly unknown[];
}

export const TITLE_ADVICE = 'Call it "title", "summary" or "name".';
