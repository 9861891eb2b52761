import { type Criterion, listedCriteria, type PlanBrief } from "@joan-agents/core";
import { proseLines } from "./text.js";

/** A `change` is a task whose words do not tell whether it is a fault or a feature. */
type Nature = "fault" | "feature" | "change";

const FAULT =
  /\b(?:bugs?|fix(?:es)?|crash(?:es|ed|ing)?|fail(?:s|ed|ing|ure)|broken|breaks|regression|wrong(?:ly)?|incorrect(?:ly)?|unexpected(?:ly)?|raises|throws|typo|hangs|^can(?:not|['’]t)|^unable|leaks?|ignores|(?:does|do|is|are)(?: not|n['’]t))\b|[a-z](?:Error|Exception)\b/i;
const FEATURE =
  /^\W{0,3}(?:add|allow|support|implement|introduce|create|build|provide|enable|let|feat(?:ure)?|enh|new|as an?)\b/i;
const STORY = /\bas an? [^.\n]{1,80}\b(?:i|we) (?:want|need|would like|can)\b/i;
const REPORT =
  /\b(?:steps to reproduce|to reproduce|actual (?:result|behaviou?r|output)|traceback|stack trace|regression)\b|^\W{0,4}actual\b/im;

const ITEM = /^\s{0,8}(?:[-*+•]|\d{1,2}[.)]|given|when|then)\s/i;

const ORDER =
  /^(?:add|allow|avoid|build|create|deprecate|disable|enable|fix|hide|implement|improve|let|make|move|optimi[sz]e|prevent|put|reduce|refactor|remove|rename|replace|show|simplify|support|update|upgrade|use) (?!(?:is|are|has|does|can|cannot|should|must|of|for)\b)/i;

/** In "Update button does nothing", the first word is no verb. */
const NOUN_AT_FAULT = /^(?!fix\b)\w+ (?:\w+ )?(?:fails|crashes|breaks|hangs|broken|is|does(?:n.t)?)\b/i;

/** Whether a text is an instruction already. */
export const isOrder = (text: string): boolean => ORDER.test(text) && !NOUN_AT_FAULT.test(text);

/** Goes by English cues: first the title's, then the description's and the criteria's. */
export function natureOf({ task: { title, description }, criteria }: PlanBrief): Nature {
  if (FEATURE.test(title)) return "feature";
  if (FAULT.test(title)) return "fault";
  if (STORY.test(description)) return "feature";
  if (isOrder(title)) return "change";
  return REPORT.test(description) || criteria.some(({ text }) => /\bno longer\b/.test(text))
    ? "fault"
    : "change";
}

/** Whether criteria were picked out of the description's running text, where nobody wrote them as pieces of work. */
export function areExcerpts(criteria: readonly Criterion[], description: string): boolean {
  const letters = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
  const prose = letters(
    proseLines(description)
      .filter((line) => !ITEM.test(line))
      .join(""),
  );
  // A lone criterion may have been reworded, and is then no better than the title either.
  const isExcerpt = ({ text }: Criterion): boolean =>
    criteria.length === 1 || prose.includes(letters(text).slice(0, 40));
  return prose !== "" && criteria.some(isExcerpt) && listedCriteria(description).length === 0;
}

/** Whether a criterion only points back at the task. */
export function pointsAtTask({ text }: Criterion, { title }: { title: string }): boolean {
  return /\bthe task describes\b/.test(text) || text.includes(`“${title.trim().replace(/\.$/, "")}”`);
}

/** Decisions that others will depend on, and that are costly to take back once code is written. */
const DESIGNS: [subject: string, task: (subject: string) => string][] = [
  [
    "(?:page|screen|dialog|modal|dashboard|wizard|sidebar|panel)s?",
    (subject) => `Design the ${subject}: layout, wording, and the empty, loading and error states.`,
  ],
  [
    "(?:endpoint|webhook|(?:rest|http|graphql|public) api)s?",
    (subject) => `Specify the ${subject}: request, response, errors, and who may call it.`,
  ],
  [
    "(?:(?:database|db) (?:table|column|schema)|data model)s?",
    (subject) => `Design the ${subject}: fields, constraints, and how existing data is migrated.`,
  ],
];

/** What a task introduces that needs a design. Merely naming a page or an endpoint is not enough. */
export function designWork(brief: PlanBrief): string[] {
  const { task, criteria } = brief;
  if (natureOf(brief) === "fault") return [];
  const text = [task.title, ...criteria.map((each) => each.text), ...proseLines(task.description)].join("\n");
  return DESIGNS.flatMap(([subject, describe]) => {
    const introduced = new RegExp(
      `\\b(?:new|add|create|build|introduce|(?:re)?design|expose|(?:want|need)(?= an? )) (?:an? |the |new ){0,2}((?:(?!(?:to|on|in|of|for|from|at|the|and|with) )[\\w/\`{}:-]{1,40} ){0,3}${subject})\\b(?= (?:to|on|in|for|that|which|with|where|so|and|at|[a-z]+ing)\\b|[^\\w ]|$)`,
      "i",
    ).exec(text)?.[1];
    return introduced ? [describe(introduced)] : [];
  });
}
