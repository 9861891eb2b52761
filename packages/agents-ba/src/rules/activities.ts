import type { Question } from "@joan-agents/core";
import { anyOf } from "./cues.js";

/** A kind of thing that users do, and what a request for it usually leaves unsaid. */
export interface Activity {
  verbs: RegExp;
  /** Completes "For “{the request}”, …". */
  scope: Question;
  edge: Question;
}

const activity = (verbs: string, scope: [string, string], edge: [string, string]): Activity => ({
  verbs: anyOf(verbs),
  scope: { text: scope[0], suggestion: scope[1] },
  edge: { text: edge[0], suggestion: edge[1] },
});

const ACTIVITIES = [
  activity(
    "export|download|print",
    ["which data goes in, and in which format?", "It holds what the user sees on screen, in one format."],
    [
      "What should happen when there is nothing to put in it?",
      "With no data, the user is told so and gets no file.",
    ],
  ),
  activity(
    "import|upload|deposit|attach|ingest",
    [
      "which formats and sizes are accepted?",
      "The formats and size limits are those that the product accepts elsewhere.",
    ],
    [
      "What should happen when a file is invalid or too large?",
      "An invalid or oversized file is refused with the reason, and nothing of it is stored.",
    ],
  ),
  activity(
    "search|find|filter|look up|query|locate|sort",
    [
      "which fields count, and in which order do results come?",
      "The fields shown in the list count, and results keep the list's usual order.",
    ],
    [
      "What should happen when nothing matches?",
      "When nothing matches, a message says so and the user's input is kept.",
    ],
  ),
  activity(
    "delete|remove|cancel|purge|unpublish|revoke",
    [
      "who may do it, and can it be undone?",
      "Only those who may edit the item can do it, after a confirmation, and it is final.",
    ],
    [
      "What should happen when other records depend on it?",
      "While other records depend on it, the action is refused and names them.",
    ],
  ),
  activity(
    "notif(?:y|ied|ications?)|alert(?:s|ed)?|remind(?:ed|ers?)?|receive|send|be informed",
    [
      "what triggers it, and by which channel does it arrive?",
      "It goes out once for each event, by the channel that the product already uses.",
    ],
    [
      "What should happen when it cannot be delivered?",
      "A failed delivery is retried, and then recorded where staff can see it.",
    ],
  ),
  activity(
    "log ?in|sign (?:in|on)|log on|authenticate|passwords?",
    [
      "which accounts and sign-in methods does it cover?",
      "It covers all existing accounts, and adds no other sign-in method.",
    ],
    [
      "What should happen when the credentials are wrong or have expired?",
      "Wrong or expired credentials are refused, without revealing whether the account exists.",
    ],
  ),
  activity(
    "pay|purchase|buy|check ?out|charge|refund|donate",
    [
      "which payment methods and currencies does it cover?",
      "It covers only the payment methods and currencies that are already in use.",
    ],
    [
      "What should happen when a payment fails or is sent twice?",
      "A failed payment changes nothing, and a repeated one is charged once.",
    ],
  ),
  activity(
    "share|publish|invite|grant|embed",
    [
      "who gets access, and what may they do?",
      "Only those whom the user chooses get access, and they can only read.",
    ],
    [
      "What should happen when access is withdrawn later?",
      "Once access is withdrawn, old links stop working.",
    ],
  ),
  activity(
    "approve|reject|review|moderate|assign",
    [
      "who may decide, and who is told?",
      "Only the role that the task names may decide, and the people affected are told.",
    ],
    [
      "What should happen when someone else has already decided?",
      "A second decision is refused, and the first one is shown.",
    ],
  ),
  activity(
    "edit|update|modify|change|rename|manage|maintain|configure|customi[sz]e",
    [
      "what exactly can be changed, and by whom?",
      "Whoever may create the item can change everything that is entered on creating it.",
    ],
    [
      "What should happen when the new value is invalid?",
      "An invalid value is refused with the reason, and the old one stays.",
    ],
  ),
  activity(
    "create|register|submit|enrol+|sign up|schedule|book|post|enter|(?<=can |to )add",
    [
      "which details are entered, and which are required?",
      "Only a name and the details that the task mentions are required.",
    ],
    [
      "What should happen when a detail is missing, or the same thing is entered twice?",
      "Incomplete and duplicate entries are refused with the reason, and the input is kept.",
    ],
  ),
  activity(
    "view|see|show|display|list|browse|track|monitor|know|visuali[sz]e",
    [
      "which details are shown, and where?",
      "Only the details that the task names are shown, on the closest existing page.",
    ],
    ["What should be shown when there is no data yet?", "With no data, a short message says so."],
  ),
];

/** The activity whose verb comes first in a request, if that is near its start. */
export function activityOf(request: string): Activity | undefined {
  const opening = request.split(" ", 5).join(" ");
  const found = ACTIVITIES.map((each) => ({ each, at: opening.search(each.verbs) })).filter(
    ({ at }) => at >= 0,
  );
  return found.sort((a, b) => a.at - b.at)[0]?.each;
}
