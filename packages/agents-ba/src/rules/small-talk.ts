import { ownWords } from "../text/inline.js";
import { keywordsOf, wordsOf } from "../text/words.js";
import { anyOf } from "./cues.js";
import { isGibberish } from "./gibberish.js";

const ENGLISH_DELEGATION = anyOf(
  "your (?:call|choice|decision|pick)|up to you|you (?:decide|choose|pick)|(?:use )?your (?:best |own )?judge?ment",
  "(?:whatever|whichever|as|what) you (?:think|like|want|prefer|see fit|suggest|decide)|no preference",
  "(?:I |we )?(?:don.?t|do not) (?:mind|care)(?! about| if| that)|either (?:way )?(?:is fine|works)|leave (?:it|that|this|them|the rest) to you",
);
const OTHER_DELEGATION =
  /\b(?:(?:deine|eure|ihre) (?:entscheidung|wahl)|wie (?:du|ihr|sie) (?:meinst|meint|meinen|willst|wollt)|entscheide du|comme (?:tu veux|vous voulez)|(?:toi|vous) de voir|como (?:quieras|prefieras|preferir))\b|[你您]们?来?(?:决定|定吧|看着办)|お?任せします/;

/** Leaves a choice to us. */
export const DELEGATION = new RegExp(`${ENGLISH_DELEGATION.source}|${OTHER_DELEGATION.source}`, "i");

const PLEASANTRY =
  /^(?:(?:hi|hello|hey)\b[^,!.]{0,20}|(?:many )?thanks?(?: you)?(?: a lot| so much| for [^,.!]{0,60})?|thx|cheers|noted|got it|understood|ok(?:ay)?|great|cool|sorry(?: for [^,.!]{0,40})?|(?:good|great|fair) (?:questions?|points?|catch)|@[\w.-]+|(?:vielen )?danke?|merci(?: beaucoup)?|(?:muchas )?gracias|obrigad[oa]|grazie|спасибо|谢谢[你您]?|多谢|好的|收到了?|知道了|明白了?|了解(?:です|しました)?|(?:ist )?notiert|verstanden|alles klar|vielen dank|(?:bien |c.est )?noté|entendido|anotado|ありがとう(?:ございます)?)(?![\p{L}-])[\s,.!:;，。！、—–-]*/iu;

/** A promise to answer later. */
export const DEFERRAL = anyOf(
  "ich (?:schaue|melde|prüfe|frage)|je (?:vais|regarde|reviens)|voy a|lo (?:reviso|miro)|vou (?:ver|verificar)",
  "(?:(?:I|we)(?:.ll| will| shall| need to| have to| am going to|.m going to)|^will|^need to|let me|let.s) (?:\\w+ ){0,2}?(?:check|look|ask|think|see|find out|get back|come back|follow up|answer|reply|respond|discuss|talk|confirm|investigate|revisit|decide|do\\W*$|update (?:this|the (?:task|ticket|description|issue))|add (?:\\w+ )?(?:details|criteria))(?! (?:the |each )?users?)",
  "get back to you|looking into|working on (?:it|this)|^on it|^checking|^asking|waiting (?:for|on)|not sure|unsure|no idea|dunno|idk",
  "(?:don.?t|do not) know|not (?:yet )?decided|^(?:later|maybe|perhaps|soon|tomorrow|pending|it depends)\\W*$|^not yet|^ask \\w+",
);
const CHATTER = anyOf(
  "(?:I|we) (?:have )?(?:discussed|talked|spoke)|(?:in|at) (?:the|our) (?:\\w+ )?(?:meeting|call)(?! \\w+s\\b)|I was (?:away|off|out)|knows more|(?:a good|a great) idea",
  "(?:this|next|to|for) sprint|stand.?up|(?:to|in) the backlog|(?:is|as) (?:an? )?(?:high|low|top) priority|(?:re)?assign(?:ed|ing) (?:this|it|to)|(?:is|are) (?:\\w+ )?(?:important|urgent)|asap",
  "on (?:holiday|vacation|leave)|out of office|any updates?|^bump\\w*|^ping\\w*|^cc|^fyi|same here|me too|see above|as discussed",
  "(?:I |I.ve |I have |^)(?:just )?(?:updated|edited) the (?:description|task|ticket)|see (?:the )?(?:updated )?description|^done\\W*$|^please fix\\W*$",
);

/** A sentence without the greeting or thanks that it starts with. */
export function withoutPleasantries(sentence: string): string {
  let rest = sentence;
  for (let count = 0; count < 4; count++) rest = rest.replace(PLEASANTRY, "");
  return rest;
}

/** Another task, a link, or a place where things are written down. */
const ELSEWHERE =
  /\b[A-Z][A-Z\d]{0,9}-\d+\b|#\d+|https?:\/\/\S+|\b(?:[Cc]onfluence|[Ff]igma|[Ss]lack|[Nn]otion)\b|\b(?:the|my|our) (?:\w+ )?(?:ticket|issue|epic|spec|docs?|wiki|thread|attachment)\b/g;
const POINTING = anyOf(
  "see|read|check|look at|refer to|as per|same as|like in|as in|(?:is|are|it.?s|all|everything|details|\\w+ed|written) (?:in|on|at|under|by)",
  "(?:part|duplicate) of|related to|depends on|follow.up|has (?:all|it|the details|everything)|covers|explains|describes|siehe|steht|voir|ver",
);
const ABOUT_REQUIREMENTS = keywordsOf(
  "see read check look refer per same please everything details full described explained written covered documented " +
    "specified listed answers answered criteria acceptance requirements already information info there find steps",
);

/** Whether a text only says where to look, as "It's all in T-1" does. The rules cannot follow it there. */
function onlyPoints(text: string): boolean {
  const rest = text.replace(ELSEWHERE, " ");
  if (rest === text || (wordsOf(rest).length > 0 && !POINTING.test(rest))) return false;
  return [...keywordsOf(rest)].filter((word) => !ABOUT_REQUIREMENTS.has(word)).length < 3;
}

/** Whether a sentence says nothing about the work itself: thanks, a delay, talk of scheduling, or where to look. */
export function isSmallTalk(sentence: string): boolean {
  const text = withoutPleasantries(sentence);
  const own = ownWords(text);
  if (wordsOf(text).length === 0 || (text.length < 80 && isGibberish(text))) return true;
  return (
    DEFERRAL.test(own) ||
    CHATTER.test(own) ||
    (DELEGATION.test(own) && wordsOf(own).length < 10) ||
    onlyPoints(text)
  );
}
