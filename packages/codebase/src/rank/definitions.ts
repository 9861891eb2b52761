/** A class, function, type or constant. */
export interface Definition {
  name: string;
  /** Where its line starts. */
  offset: number;
  indent: number;
}

// Each pattern matches from the start of a line, with the indentation in group 1 and the name in a later group.
// Every repetition is bounded or ends at a character that it cannot match, which keeps the time linear.
// The lookahead consumes the indentation without backtracking, so that the forms are not tried again at each space.
const line = (...forms: RegExp[]): RegExp =>
  new RegExp(`\\n(?=([ \\t]{0,16}))\\1(?:${forms.map(({ source }) => source).join("|")})`, "g");

const PYTHON = line(/(?:class|def|async def|cp?def(?: class)?) (\w+)/, /(?<=\n)([A-Za-z_]\w+) ?[=:] /);

const SCRIPT = line(
  /(?:(?:export|default|declare|abstract|async) ){0,4}(?:function\*?|class|interface|enum|namespace|type(?= \w+[ <])) ([\w$]+)/,
  /(?<=\n)(?:export )?(?:const|let|var) ([\w$]+)/,
  /([\w$]+) = (?:async )?(?:function\b|\([^()\n]{0,200}\)(?::[^=\n]{1,100})? =>)/,
  /(?:(?:public|private|protected|static|async|override|get|set) ){0,4}#?([\w$]+)(?:<[^>\n]{1,100}>)?\((?:[^()\n]{0,200}\)(?::[^{;\n]{1,100}| )\{|\r?\n[^(){};]{1,400}\)(?::[^{;\n]{1,100}| )\{)/,
);

const GO = line(
  /(?<=\n)(?:func (?:\([^)\n]{1,100}\) )?|type |var |const )(\w+)/,
  /(\w+) +(?:struct|interface) \{/,
);

const RUST = line(
  /(?:pub(?:\([\w: ]{1,40}\))? )?(?:(?:async|unsafe|const|extern(?: "\w{1,20}")?) ){0,3}(?:fn|struct|enum|trait|union|type|const|static(?: mut| ref)?|macro_rules!|mod(?= \w+ \{)) (?!_\b)(\w+)/,
  // An `impl` is named after its type, without the path, the reference or the trait.
  /(?:unsafe )?impl(?:<(?:[^<>\n]|<(?:[^<>\n]|<[^<>\n]{0,100}>){0,100}>|(?<=-)>){1,100}>)? (?:[^\n{]{1,100}? for )?[&*([]{0,2}(?:'\w+ )?(?:mut |const |dyn )?(?:\w+::){0,5}(\w+)/,
);

const C_LIKE = line(
  // A type is defined only where a brace follows. `struct file *open(…)` and `struct file f;` merely use one.
  /(?:template ?<[^\n]{1,100}> )?(?:typedef )?(?:enum class|enum struct|struct|union|enum|class) (?:[A-Z][A-Z\d_]{2,40} (?!final))?(\w+)(?: final)?(?: ?:[^:;{()][^;{()]{0,200})?\s{0,20}\{/,
  // An indented macro with a block, such as `FOREACH(item, list) {`, is a loop.
  /(?!(?:return|new|delete|throw|else|case|do)\b|(?<=[ \t])[A-Z][A-Z\d_]{2,80} ?\()(?:[\w:<>,*&]{1,80} {1,8}){0,7}[*&]{0,3}(?:\w{1,80}::){0,4}(~?\w+) ?\((?:[^(){};]|\([^(){};]{0,200}\)){0,400}\)(?: (?:const|noexcept|override|final)){0,3}(?:\s{1,20}: [^{};]{1,400})?\s{0,20}\{/,
  /(?<=\n)#define (\w+)\(/,
);

const JAVA_LIKE = line(
  /(?:[a-z]{4,9} ){0,4}(?:class|@?interface|enum|record|struct|object|trait|protocol|fun|func|def|function) (\w+)/,
  /(?!return |new |throw |else |await |case )(?:[\w.<>[\],?:]{1,80} ){1,7}&?(\w+)\((?:[^()\n;]{0,200}\)(?: throws [\w, .]{1,100})?\s{0,20}\{|[^()\n;]{0,200}(?<=[(,])\r?\n)/,
);

const RUBY_LIKE = line(/(?:def(?:p|module)?|class|module|(?:local )?function) (?:self\.)?(\w+)/);

const LANGUAGES: [RegExp, RegExp][] = [
  [/\.py[xi]?$/, PYTHON],
  [/\.(?:[cm]?[jt]sx?|vue|svelte)$/, SCRIPT],
  [/\.go$/, GO],
  [/\.rs$/, RUST],
  [/\.(?:java|kts?|scala|cs|swift|dart|php)$/, JAVA_LIKE],
  [/\.(?:c|cc|cpp|h|hpp)$/, C_LIKE],
  [/\.(?:rb|exs?|lua)$/, RUBY_LIKE],
];

const CONTROL_FLOW = new Set(["if", "for", "while", "switch", "catch", "function", "return", "synchronized"]);

/** Finds definitions by the shape of their first line. Offsets are in bytes. */
export function findDefinitions(path: string, bytes: Buffer): Definition[] {
  const pattern = LANGUAGES.find(([extension]) => extension.test(path))?.[1];
  if (!pattern) return [];
  const definitions: Definition[] = [];
  const text = `\n${bytes.toString("latin1")}`;
  pattern.lastIndex = 0;
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    const name = match[2] ?? match[3] ?? match[4] ?? match[5] ?? "";
    if (!CONTROL_FLOW.has(name))
      definitions.push({ name, offset: match.index, indent: match[1]?.length ?? 0 });
  }
  return definitions;
}
