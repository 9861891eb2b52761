/** Matches any of the phrases as whole words. Each argument holds alternatives, separated by `|`. */
export const anyOf = (...phrases: string[]): RegExp => new RegExp(`\\b(?:${phrases.join("|")})\\b`, "i");

/** Something is wrong today. */
export const FAULT = anyOf(
  "bugs?|broken?|breaks|crash(?:es|ed|ing)?|fail(?:s|ing|ure)?|failed(?! \\w+s\\b)|regression|wrong(?:ly)?|incorrect(?:ly)?",
  "(?:does|do|did|is|are|was|wo|ca)(?:n.?t| not)|cannot|unable|not working|no longer|does nothing|nothing happens",
  "raises|raised|throws|thrown|hangs|freezes|leaks?|ignore[sd]|missing|inconsistent|unexpected(?:ly)?",
  "errors?(?! (?:messages?|pages?|handling|codes?|logs?|report\\w*))|\\w{1,60}(?:Error|Exception)|fix|improper(?:ly)?|loses|lost|blank|twice|times out",
);

/** A fault whose remedy goes without saying: it is to stop. */
export const PLAIN_FAULT = anyOf(
  "crash\\w*|hangs?|freezes?|segfaults?|leaks?|times out|traceback|exceptions?|errors?|\\w{1,60}(?:Error|Exception|Warning)|warnings?",
  "raises|throws|fails?|twice|regression|used to|no longer|ignore[sd]|loses|lost|missing|instead|rather than|(?:blank|white) (?:page|screen)",
  "(?:does|do|is|are|wo|ca)(?:n.?t| not) (?!work(?!\\w* (?:for|with|when|on|if|in) )|right|correct|know)\\w+|cannot|unable",
);

/** A sentence that orders a change. In "Update button does nothing", the first word is no verb. */
export const ORDER =
  /^(?:please )?(?:add|allow|avoid|build|change|create|deprecate|disable|display|document|drop|enable|hide|implement|improve|include|increase|introduce|let|limit|log|make|move|notify|alert|warn|retry|handle|prevent|provide|put|reduce|refactor|remove|rename|replace|return|send|set|show|sort|support|switch|update|use) (?!(?:\w+ )?(?:is|are|does|doesn.t|fails|crashes|broken)\b|of\b)/i;

/** What should be true afterwards. */
export const DEMAND = anyOf(
  "should(?:n.t)?|must(?:n.t)?|shall|(?<!you |ll |I |we |they )needs? to|(?<!you |one |user )has to|ought to|supposed to",
  "(?:I|we)(?: would|.d)? expect(?:ed)?|expected (?:to|result|behaviou?r|output)|done when|(?:an?|the) tester|after the fix|once fixed",
);

/** "Should" and "must" in other languages. */
export const OTHER_DEMAND =
  /(?<!\p{L})(?:soll(?:te|en|ten)?|muss|müssen|deben?|deberían?|doit|doivent|devrait|devem?|deveria|dovrebbe|moet(?:en)?|долж(?:ен|н\p{L}))(?!\p{L})|应该|应当|必须/iu;

/** A wish or a proposal, which is softer than a demand. */
export const PROPOSAL = anyOf(
  "(?:I|we)(?: would|.d)? (?:propose|suggest|want)|(?:would|might|.d) be (?:\\w+ )?(?:nice|good|great|useful|helpful|better)|(?:I|we)(?: would|.d) like",
  "(?:the|a|simple|easy|possible|proposed|suggested) (?:fix|solution)|(?:can|could) be (?:fixed|solved)|we (?:can|could|need to)|expect\\w*",
);

/** Behaviour stated as a fact, with a verb that criteria often use. */
export const BEHAVIOUR = anyOf(
  "can|shows?|displays?|returns?|contains?|includes?|lists|sends?|gets?|sees?|receives?|opens?|downloads|holds|prints",
  "appears?|redirects?|rejects?|expires?|creates|saves|loads|responds?|gives|keeps|stays?|will \\w+|at (?:most|least)|within",
  "(?:is|are) (?!needed|wanted|requested|used|tired|annoyed|confused)(?:\\w+ed|shown|sent|kept|hidden|left|written)",
);

/** A statement with any other verb, which may be about today as well as about afterwards. */
export const STATEMENT =
  /^(?:the|an?|each|every|all|no|only|one|it|when|if|after|on|given|then|\w+ing|users|admins|customers|guests|visitors) /i;

/** A sentence about today, the past, or the reasons for a task. */
export const BACKGROUND = anyOf(
  "currently|today(?!.s)|right now|at the moment|at present|so far|asked|asking|complain\\w*|last (?:week|month|year)|competit\\w+",
  "by hand|manually|(?:there is|there.s|have|has) no way|annoying|confusing|tedious|painful|frustrating|hard to|a mess|(?:needs?|wants?) (?:this|it)",
  "^(?:this|that) (?:would|will help|helps|is|was)|(?:have|has) been \\w+ing|would (?:help|save)",
  "spends?|wastes?|too (?:long|slow|many|much|often)|promised|the current|struggl\\w+|(?:users|customers|team) (?:often|hate|love|like|want|need|keep|find|say|report|\\w+ed)s?",
);

/** The author is unsure what is wanted. */
export const HEDGE = anyOf(
  "maybe|perhaps|probably|possibly|might|somehow|not sure|unsure|no idea|(?:don.?t|do not) know|I (?:guess|wonder|suppose)",
);

/** How a fault comes about. */
export const TRIGGER = anyOf(
  "when(?:ever)?|while|after|if|steps?|reproduce|(?:click|tap|press|select|enter|upload|submit|call|open|visit)\\w*|run(?:ning)?|go to|using",
  "(?:on|with|for) (?:an? )?(?:empty|large|long|\\d+)",
);

/** A name from the code: a code span, a call, `snake_case`, `camelCase`, `a.dotted.name` or a `--flag`. */
export const IDENTIFIER =
  /`[^`]+`|\b[a-zA-Z]\w*\((?!s\))|\b[a-zA-Z\d]+_\w+|\b__\w+|\b[A-Za-z][a-z]{2,}[A-Z][a-z]{2}\w*|\b[a-zA-Z]{2,}\.(?!com\b|org\b)[a-zA-Z_]{2,}|(?<!\S)--[a-z]+/g;

/** Links, addresses and product names, which are spelt like identifiers. */
export const NOT_IDENTIFIER =
  /https?:\/\/\S+|@\S+|\b(?:Git(?:Hub|Lab)|PayPal|YouTube|LinkedIn|WhatsApp|(?:Java|Type)Script|WordPress|PowerPoint|SharePoint)\b/g;

/** A number, a quoted string or code. */
export const EXACT_VALUE = /[\p{N}"“`]/u;

/** A value that the author has yet to fill in. */
export const PLACEHOLDER =
  /(?<!\b(?:a|the|this|that) )\b(?:TB[DCA]|tb[dc]|TODO(?!s| (?:list|item|comment|app|column))|FIXME|XXXX?)\b|\b[Tt]o be (?:decided|determined|defined|confirmed)\b|(?<!\S)\?{3,}|\b[Ll]orem ipsum\b/;

/** A template's own words, left where the author's should be. */
export const TEMPLATE =
  /^a clear and concise description|^(?:please )?(?:describe|explain) (?:the|what|your|how)\b|[[<{](?:insert|describe|enter|your|fill|type of|some|criterion) [a-z\d ]{1,40}[\]>}]|^as an? [[<{]|^(?:go to|click on|scroll down to) '\.{3,4}'|^(?:criteri(?:on|a)|step|item) (?:\d|one|two|three)\.?$/i;

/** What forms put in a field that was left empty. */
export const BLANK = /^(?:no response|n\/?a|none|no|-+|\.+|…|see error)\.?$/i;

/** "As a {role}, I want {wish}", with the wish as its group. */
export const STORY =
  /^as .{2,80}?,? (?:I|we)(?: would like|.d like| want| need| wish| can| should| am)\b,? ?(?:to )?(?:(?:be )?able to )?(.{3,}?)(?:,? (?:so|in order to|because) .*)?[.!]*$/i;

export const isQuestion = (text: string): boolean => /[^?\s] ?[?？؟]{1,2}\)?$/.test(text.slice(-6));

/** A decision that the author says is still to be made. */
export const UNDECIDED = anyOf(
  "(?:not sure|unsure|unclear|undecided) (?:yet )?(?:if|whether|how|what|which)|(?:need|have|yet) to (?:decide|agree)",
  "(?:have|has)(?:n.t| not) (?:yet )?(?:been )?decided|open question|to be discussed",
);

/** A sentence that places the task beside another, as "Blocked by T-2: the totals must be right first" does. */
export const TASK_LINK =
  /^(?:(?:this|it) (?:task )?(?:is )?)?(?:blocked (?:by|on)|blocks|depends on|(?:part|child|sub-?task) of|related to|parent|epic|blockers?):? (?:#|[a-z]\w{0,20}-)\d{1,9}(?:$|[.,;:]| [(–—-]| (?:and|because|since|which)\b)/i;
