/** A question, and the answer that is suggested. Each answer makes sense without its question. */
type Prompt = [question: string, suggestion: string];

/** A kind of thing that users do, and what a request for it usually leaves unsaid. */
interface Activity {
  verbs: string;
  /** Its question completes "For “{the request}”, …". */
  scope: Prompt;
  edge: Prompt;
}

const ACTIVITIES: Activity[] = [
  {
    verbs: "export|download|print",
    scope: [
      "which records and fields go into the output?",
      "The output holds the records and fields that the user can see on screen.",
    ],
    edge: [
      "what should happen when there is nothing to output?",
      "If there is nothing to output, the user is told so and gets no file.",
    ],
  },
  {
    verbs: "import|upload|load|deposit|attach|ingest",
    scope: [
      "which formats and sizes must be accepted?",
      "The formats that the task names are accepted, up to the product's usual size limit.",
    ],
    edge: [
      "what should happen when a file is invalid or too large?",
      "If a file is invalid or too large, it is refused with the reason and nothing of it is stored.",
    ],
  },
  {
    verbs: "search|filter|look up|query|locate|find(?! out)",
    scope: [
      "which fields are matched, and in which order do results come?",
      "The fields that the results show are matched, and results keep their usual order.",
    ],
    edge: [
      "what should happen when nothing matches?",
      "If nothing matches, a message says so and the user's input is kept.",
    ],
  },
  {
    verbs: "delete|remove|cancel|purge",
    scope: [
      "what guards against a mistake: a confirmation, an undo, or both?",
      "The action asks for a confirmation, and cannot be undone.",
    ],
    edge: [
      "what should happen when other records depend on the item?",
      "If other records depend on the item, the action is refused and names them.",
    ],
  },
  {
    verbs:
      "notify|alert|remind|(?:be|get) (?:notified|alerted|reminded|informed)|(?:send|receive|get) (?:\\w+ ){0,2}(?:notification|alert|reminder|e-?mail|message)s?",
    scope: [
      "what exactly triggers the message, and how does it arrive?",
      "One message goes out for each event, by the channel that the product already uses.",
    ],
    edge: [
      "what should happen when the message cannot be delivered?",
      "If a message cannot be delivered, it is tried again and then logged.",
    ],
  },
  {
    verbs: "log ?in|sign (?:in|on)|log on|authenticate",
    scope: [
      "which accounts and sign-in methods are covered?",
      "All existing accounts are covered, and only the sign-in method that the task names is added.",
    ],
    edge: [
      "what should happen when the credentials are wrong?",
      "If the credentials are wrong, they are refused without revealing whether the account exists.",
    ],
  },
  {
    verbs: "pay|purchase|buy|charge|refund|donate",
    scope: [
      "which payment methods and currencies are covered?",
      "Only the payment methods and currencies that are already in use are covered.",
    ],
    edge: [
      "what should happen when a payment fails or is sent twice?",
      "If a payment fails, nothing changes, and one that is sent twice is charged once.",
    ],
  },
  {
    verbs: "share|invite|grant",
    scope: [
      "who gets access, and what may they do?",
      "Only the people whom the user chooses get access, and they can only read.",
    ],
    edge: [
      "what should happen when access is withdrawn later?",
      "If access is withdrawn, links that were given out stop working.",
    ],
  },
  {
    verbs: "approve|reject|moderate",
    scope: ["who is told of the decision?", "The person who submitted the item is told of the decision."],
    edge: [
      "what should happen when someone else has already decided?",
      "If someone has already decided, their decision is shown and stands.",
    ],
  },
  {
    verbs: "manage|maintain|administer",
    scope: [
      "which actions does that cover?",
      "Listing, creating, editing and deleting are covered, one item at a time.",
    ],
    edge: [
      "what should happen when an item that is in use is deleted?",
      "If an item is in use, it cannot be deleted, and the user is told why.",
    ],
  },
  {
    verbs: "edit|update|modify|change|rename|configure|customi[sz]e",
    scope: ["which details can be changed?", "Only the details that the task names can be changed."],
    edge: [
      "what should happen when a new value is invalid?",
      "If a new value is invalid, it is refused with the reason and the old one stays.",
    ],
  },
  {
    verbs: "assign|link|tag|associate|label|add .{1,60} to",
    scope: [
      "can there be several at once, and can one be taken off again?",
      "Several can be set at once, and each can be taken off again.",
    ],
    edge: [
      "what should happen when it is already there?",
      "If the same one is set twice, it still appears once.",
    ],
  },
  {
    verbs: "access|open|retrieve",
    scope: [
      "who has access, and what may they do?",
      "The role that the task names has access, and can only read.",
    ],
    edge: [
      "what should someone without access see?",
      "If someone has no access, they are told so and see none of the content.",
    ],
  },
  {
    verbs: "validate|verify|check",
    scope: ["which rules are checked?", "Only the rules that the task names are checked."],
    edge: [
      "what should happen when a check fails?",
      "If a check fails, every fault is listed with its place, and nothing is changed.",
    ],
  },
  {
    verbs: "create|add|register|enrol+|sign up|schedule|book",
    scope: [
      "which details are entered, and which of them are required?",
      "Only a name and the details that the task mentions are required.",
    ],
    edge: [
      "what should happen when a detail is missing, or the entry exists already?",
      "If an entry is incomplete or a duplicate, it is refused with the reason and the input is kept.",
    ],
  },
  {
    verbs: "view|see|show|display|list|browse|track|monitor|visuali[sz]e|preview|know|find out",
    scope: [
      "which details are shown, and where?",
      "Only the details that the task names are shown, on the closest existing page.",
    ],
    edge: [
      "what should appear when there is no data yet?",
      "If there is no data to show, a short message says so.",
    ],
  },
];

const PATTERNS = ACTIVITIES.map(({ verbs }) => new RegExp(`^(?:\\w+ly |bulk )?(?:${verbs})\\b`, "i"));

/** The activity that an action such as "export invoices" starts with. */
export function activityOf(action: string): Activity | undefined {
  return ACTIVITIES[PATTERNS.findIndex((pattern) => pattern.test(action))];
}
