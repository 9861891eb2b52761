/** Matches any of the phrases as whole words. Each argument holds alternatives, separated by `|`. */
export const anyOf = (...phrases: string[]): RegExp => new RegExp(`\\b(?:${phrases.join("|")})\\b`, "i");

/** Something is wrong today. */
export const FAULT = anyOf(
  "bugs?|broken?|breaks|crash(?:es|ed|ing)?|fail(?:s|ing|ure)?|failed(?! \\w+s\\b)|regression|wrong(?:ly)?|incorrect(?:ly)?",
  "(?:does|do|did|is|are|was|wo|ca)(?:n.?t| not)|cannot|unable|not working|no longer|does nothing|nothing happens",
  "raises|raised|throws|thrown|hangs|freezes|leaks?|ignore[sd]|missing|inconsistent|unexpected(?:ly)?|errors?",
  "\\w{1,60}(?:Error|Exception)|fix|improper(?:ly)?|(?:generates|returns|produces) invalid|loses|lost|blank|twice|times out",
);

/** A title that asks for something new, whatever faults it mentions. */
export const REQUEST =
  /^(?:add|allow|support|implement|create|build|provide|enable|make|let|show|introduce|improve|document|deprecate|remove|rename|use|feat(?:ure)?|enh|request)\b/i;

/** What should be true afterwards. */
export const DEMAND = anyOf(
  "should(?:n.t)?|must(?:n.t)?|shall|(?<!you |ll |I |we )(?:needs? to|ha(?:s|ve) to)|ought to|supposed to",
  "(?:I|we)(?: would|.d)? expect(?:ed)?|expected (?:to|result|behaviou?r|output)|done when",
);

/** A wish or a proposal, which is softer than a demand. */
export const PROPOSAL = anyOf(
  "(?:I|we)(?: would|.d)? (?:propose|suggest)|would be (?:nice|good|great|useful|helpful|better)|(?:I|we)(?: would|.d) like",
  "(?:the|a|simple|easy|possible|proposed|suggested) (?:fix|solution)|(?:can|could) be (?:fixed|solved)|we (?:can|could)",
);

/** Behaviour stated as a fact, as criteria often are. */
export const BEHAVIOUR = anyOf(
  "can(?:not)?|shows?|displays?|returns?|contains?|includes?|lists?|sends?|gets?|sees?|receives?|opens?|downloads?",
  "appears?|redirects?|rejects?|expires?|creates?|saves?|loads?|responds?|gives?|has|keeps?|stays?|means|only",
  "will \\w+|(?:is|are) (?!needed|wanted|requested)(?:\\w+ed|shown|sent|kept|hidden|left|written)|at (?:most|least)|within",
);

export const SCENARIO = /^(?:given\b.*\bthen|when\b.*\bthen|then)\b/i;

/** The author is unsure what is wanted. */
export const HEDGE = anyOf(
  "maybe|perhaps|probably|possibly|might|somehow|not sure|unsure|no idea|(?:don.?t|do not) know|I (?:guess|wonder|suppose)",
);

/** A case off the happy path. */
export const EDGE_CASE = anyOf(
  "if|unless|otherwise|when (?:there|no|nothing)|empty|invalid|errors?|fails?|expired?|duplicates?|refused?|rejected",
);

export const BOUNDARY = anyOf(
  "only|all|every|except|exclud\\w+|includ\\w+|scope|limited|just|both|contains?|formats?|fields?|columns?",
);

/** How a fault comes about. */
export const TRIGGER = anyOf(
  "when(?:ever)?|after|if|steps?|reproduce|click\\w*|run(?:ning)?|open(?:ing)?|go to|call(?:ing)?",
);

/** A name from the code: a code span, a call, `snake_case`, `camelCase`, `a.dotted.name` or a `--flag`. */
export const IDENTIFIER =
  /`[^`]+`|\b[a-zA-Z]\w*\((?!s\))|\b[a-zA-Z\d]+_\w+|\b__\w+|\b[A-Za-z][a-z]{2,}[A-Z][a-z]{2}\w*|\b[a-zA-Z]{2,}\.(?!com\b|org\b)[a-zA-Z_]{2,}|(?<!\S)--[a-z]+/g;

/** Links, addresses and product names, which are spelt like identifiers. */
export const NOT_IDENTIFIER =
  /https?:\/\/\S+|@\S+|\b(?:Git(?:Hub|Lab)|PayPal|YouTube|LinkedIn|WhatsApp|(?:Java|Type)Script|WordPress|PowerPoint|SharePoint)\b/g;

/** A value that the author has yet to fill in. */
export const PLACEHOLDER =
  /(?<!\b(?:a|the|this|that) )\b(?:TB[DCA]|tb[dc]|TODO(?! (?:list|item|comment|app|column))|FIXME|XXX+)\b|\b[Tt]o be (?:decided|determined|defined|confirmed)\b|(?<!\S)\?{3,}|\b[Ll]orem ipsum\b/;

/** A template's own words, left where the author's should be. */
export const TEMPLATE =
  /^a clear and concise description|^(?:please )?(?:describe|explain) (?:the|what|your|how)\b|[[<{](?:insert|describe|add|enter|your|fill|type of|some|user type|role|persona|goal|action|benefit|reason|feature|criteri)[a-z\d ]{0,40}[\]>}]|^(?:go to|click on|scroll down to) '\.{3,4}'|^(?:criteri(?:on|a)|step|item) (?:\d|one|two|three)\.?$/i;

/** What forms put in a field that was left empty. */
export const BLANK = /^(?:no response|n\/?a|none|no|-+|\.+|…|see error)\.?$/i;

/** A question that asks for no decision. */
export const COURTESY = anyOf(
  "any (?:ideas?|thoughts|updates?|help|suggestions)|thoughts|what do you think|am I (?:missing|doing)|make sense",
  "is (?:this|that|it) (?:a bug|expected|intended|intentional|known|normal|correct)|(?:can|could|would) (?:you|someone|anyone)",
  "PR|pull request|patch|right(?=\\?)",
);

export const isQuestion = (text: string): boolean => /[^?\s] ?[?？؟]{1,2}\)?$/.test(text.slice(-6));

/** The line of a log or a stack trace that names the error. */
export const ERROR_LINE = /\b[A-Z]\w{0,60}(?:Error|Exception)(?:: [^\n]{1,200}|$)/m;

/** A sentence about today, or about the reasons for a task. */
export const STATUS_QUO = anyOf(
  "currently|today|right now|at the moment|at present|asked|complain\\w*|last (?:week|month|year)",
);

/** A decision that the author says is still to be made. */
export const UNDECIDED = anyOf(
  "(?:not sure|unsure|unclear|undecided) (?:yet )?(?:if|whether|how|what|which)|(?:need|have|yet) to (?:decide|agree)",
  "(?:have|has)(?:n.t| not) (?:yet )?(?:been )?decided|open question|to be discussed",
);

/** A text that is nothing but a placeholder, and so says as much as an empty one. */
export const isOnlyPlaceholder = (text: string): boolean => !/\p{L}/u.test(text.replace(PLACEHOLDER, ""));

/** Somebody whom a feature is for. */
export const AUDIENCE = anyOf(
  "(?:user|admin|administrator|customer|client|member|visitor|owner|manager|developer|accountant|team|guest)s?",
  "staff|people|everyone|anyone|finance|support|sales",
);
