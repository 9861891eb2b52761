import { quote } from "../text/inline.js";
import { activityOf } from "./activities.js";
import * as cues from "./cues.js";
import type { Reading } from "./reading.js";
import { actionOf, requestOf } from "./request.js";
import { isTestable } from "./statements.js";
import { type Gap, gap } from "./topics.js";

/** A phrase that stands for a list which the task does not give. */
const OPEN_SET =
  /\b(?:additional|different|certain|specific|relevant|necessary|detailed|basic|standard) (?:\w+ )??(?:\w{3,}s|information|info|\w*data)\b|\b(?:information|info|details|meta ?data|settings|statistics)\b/i;

function scope(reading: Reading, request: string): Gap {
  const { story, english } = reading;
  const open = english ? OPEN_SET.exec(requestOf(reading))?.[0] : undefined;
  if (open) {
    const suggestion = `${quote(open)} covers what the product already holds, and nothing new is collected.`;
    return gap("scope", `What exactly does ${quote(open)} cover? Please list it.`, suggestion);
  }
  const activity = activityOf(actionOf(reading) ?? "");
  if (activity) return gap("scope", `For ${request}, ${activity.scope[0]}`, activity.scope[1]);
  if (story && !/\b(?:user|visitor|person)$/i.test(story.role)) {
    const question = `Is this only for ${quote(story.role)}, or for other roles too?`;
    return gap("scope", question, `It is only for ${story.role}, and nothing changes for other roles.`);
  }
  const question = `For ${request}, what must be included, and what can wait for another task?`;
  return gap("scope", question, "Only what the task names is built, and nothing else changes.");
}

/** What an analyst asks of any feature that does not say it: its scope, an edge case, and whom it is for. */
export function routineGaps(reading: Reading): Gap[] {
  const { prose, story, title, english } = reading;
  const request = quote(requestOf(reading), 70);
  const activity = activityOf(actionOf(reading) ?? "");
  const details = prose.map(({ text }) => text).filter((text) => !story || !text.includes(story.wish));
  const gaps: Gap[] = [];

  if (!details.some((text) => isTestable(text) && cues.BOUNDARY.test(text)))
    gaps.push(scope(reading, request));
  if (activity && !details.some((text) => cues.EDGE_CASE.test(text))) {
    gaps.push(gap("edge", `For ${request}, ${activity.edge[0]}`, activity.edge[1]));
  }
  if (english && !story && ![title, ...details].some((text) => cues.AUDIENCE.test(text))) {
    const suggestion = "The change is for everyone who can use that part of the product today.";
    gaps.push(gap("audience", `Who is ${request} for?`, suggestion));
  }
  return gaps;
}
