// Every pattern here starts at a fixed prefix, and either fails within a bounded distance or consumes what it
// scanned. So masking takes linear time, even on hostile text.

export const MASK = "[secret masked]";

const TOKENS = [
  /sk-(?:ant|proj|svcacct|admin|or)-[\w-]{20,}/, // Anthropic, OpenAI, OpenRouter
  /(?:sk-|gsk_|xai-|pplx-|r8_)[A-Za-z0-9]{32,}/, // OpenAI, Groq, xAI, Perplexity, Replicate
  /ghs_\d{1,20}_[\w.-]{30,}/, // GitHub apps
  /(?:gh[pousr]_[A-Za-z0-9]{30,}|github_pat_\w{30,})/, // GitHub
  /gl(?:pat|dt|rt|ptt|cbt|oas|ft|agent)-[\w-]{20,}(?:\.[\w-]+){0,2}/, // GitLab
  /lin_(?:api|oauth|wh)_[A-Za-z0-9]{30,}/, // Linear
  /(?:ATATT3|ATCTT3)[\w=-]{40,}/, // Atlassian
  /(?:xox[abeoprs]|xapp)-[A-Za-z0-9-]{20,}/, // Slack
  /(?:AKIA|ASIA)[A-Z0-9]{16}\b/, // AWS
  /(?:AIza[\w-]{35,}|GOCSPX-[\w-]{28,}|ya29\.[\w-]{40,})/, // Google
  /(?:[sr]k_(?:live|test)|whsec)_[A-Za-z0-9]{20,}/, // Stripe
  /(?:npm|hf|ntn)_[A-Za-z0-9]{34,}/, // npm, Hugging Face, Notion
  /(?:pypi-AgE|rubygems_|PMAK-|figd_|ops_eyJ|sntry[su]_)[\w+/=-]{40,}/, // PyPI, RubyGems, Postman, Figma, 1Password, Sentry
  /(?:shp(?:at|ca|pa|ss)|do[opr]_v1|sbp|vc[aikpr]|cf(?:k|ut|at))_[A-Za-z0-9]{32,}/, // Shopify, DigitalOcean, Supabase, Vercel, Cloudflare
  /(?:hv[bsr]\.|dckr_pat_|tskey-|dp\.(?:pt|st|sa)\.)[\w-]{27,}/, // Vault, Docker, Tailscale, Doppler
  /(?:glc_[A-Za-z0-9+/=]{32,}|glsa_\w{40,})/, // Grafana
  /dapi[0-9a-f]{32}\b/, // Databricks
  /AGE-SECRET-KEY-1[A-Z0-9]{50,}/,
  /SG\.[\w-]{22}\.[\w-]{43}/, // SendGrid
  /eyJ[\w-]{8,500}\.eyJ[\w-]{8,8000}\.[\w-]{10,}/, // JSON Web Token
];

const SECRET_NAME = /(?:password|passwd|secret|token|(?:api|access|secret|private)[_-]?key)/.source;
/** Letters between digits tell it from a word or a variable, even one such as `base64Token`. */
const RANDOM_VALUE = /(?=[^\s"']{0,200}\d[a-z]{1,20}\d)[a-z\d][\w+/=!@#%^&*~-]{11,200}/.source;

/** Secrets that are known by the text before them. That text is the first group, and is kept. */
const AFTER_PREFIX = [
  /(:\/\/[^\s:/@]{0,100}:)[^\s/@${<][^\s/@]{2,200}(?=@)/g,
  /(hooks\.slack\.com\/services\/|discord(?:app)?\.com\/api\/webhooks\/)[\w/-]{20,}/g,
  /(\bBearer )[\w.~+/=-]{32,}/g,
  /((?:Authorization["']?: ?["']?(?:token|Basic)|PRIVATE-TOKEN:) )(?=[\w+/=-]{0,40}\d)[\w+/=-]{20,}/gi,
  /(aws_secret_access_key["']? {0,4}[=:] {0,4}["']?)[A-Za-z0-9/+]{40}/gi,
  /(_authToken=|AccountKey=|SharedAccessKey=)[\w+/=-]{32,}/g,
  // A value that is assigned to a name such as `apiKey` or `DB_PASSWORD`, in quotes or as the rest of its line.
  new RegExp(`(${SECRET_NAME}["']? {0,4}(?::=?|=>?) {0,4}["'])${RANDOM_VALUE}(?=["'])`, "gi"),
  new RegExp(`(${SECRET_NAME}(?:=|: ))${RANDOM_VALUE}$`, "gim"),
  // The private numbers of a key, as a JSON Web Key and in .NET's XML.
  /("(?:d|p|q|dp|dq|qi)\\?": ?\\?"|<(?:D|P|Q|DP|DQ|InverseQ)>)[\w+/=-]{40,}/g,
];

const KEY_STARTS = [
  /BEGIN[ A-Z0-9]{1,24}PRIVATE KEY(?: BLOCK)?-{0,5}/, // PEM, OpenSSH, SSH2 and PGP
  /Private-Lines: \d+/, // PuTTY
  // The first bytes of a key without its header: RSA, elliptic curves, Ed25519 and OpenSSH.
  /(?=MII[\w+/]{3}IBA(?:DANBg|AK)|MIGHAgEAMBMG|MHcCAQEE|MC4CAQAwBQYDK2V|b3BlbnNzaC1rZXktdjE)/,
  // A whole PEM file in base64, as Kubernetes stores one, unless it is a certificate or a public key.
  /(?=LS0tLS1CRUdJTiB(?!DRVJU|QVUJM))/,
  // The same inside other data, such as a service account's JSON, where it can start at either of two more offsets.
  /(?=0tLS0tQkVHSU4g(?!Q0VSV|UFVCT)|tLS0tLUJFR0lOI(?!ENFUl|FBVQk))/,
];
/** A line of base64. A shorter one needs a digit, which few identifiers have. */
const KEY_LINE = /(?=[\w+/=]{0,39}\d|[\w+/=]{40})[A-Za-z0-9+/=]{16}[A-Za-z0-9+/=]*/.source;
/** Whatever wraps the lines of a key: quotes, escapes, comment marks, indentation, markup or PEM's own headers. */
const WRAPPING = /(?:(?!-{4,5} ?END )[\s\S]){0,200}?/.source;

const anyOf = (patterns: RegExp[]): string => patterns.map(({ source }) => source).join("|");

/** A token does not start inside a word, but it can follow an escape such as `\n` or `%20`. */
const TOKEN_START = /(?:(?<!\w-?)|(?<=\\[nrt]|%[0-9A-Fa-f]{2}))/.source;
const TOKEN = new RegExp(`${TOKEN_START}(?:${anyOf(TOKENS)})`, "g");
const PRIVATE_KEY = new RegExp(
  `(${anyOf(KEY_STARTS)})((?:${WRAPPING}${KEY_LINE})+(?:${WRAPPING}(?=-{4,5} ?END ))?)`,
  "g",
);

// The set hangs on a global symbol, so that it is shared when an adapter brings its own copy of this package.
const REGISTERED = Symbol.for("joan-agents.secrets");
const shared = globalThis as { [REGISTERED]?: Set<string> };
shared[REGISTERED] ??= new Set();
const registered = shared[REGISTERED];

/** A value such as `none` or `postgres` is a placeholder, and masking it would garble ordinary text and paths. */
const PLACEHOLDER = /^(?:.{0,7}|[a-z]{8,11})$/;

/**
 * Masks this value from now on in every prompt, comment and message of the process, whatever its shape. The built-in
 * boards and models register their own tokens and keys.
 */
export function registerSecret(value: string | undefined): void {
  const secret = value?.trim() ?? "";
  if (!PLACEHOLDER.test(secret)) registered.add(secret).add(encodeURIComponent(secret));
}

const masked = (secret: string): string => MASK + secret.replace(/[^\n]+/g, "");

/** Replaces registered secrets, and well-known kinds of key, token and password. Line numbers stay the same. */
export function maskSecrets(text: string): string {
  // The longest goes first, in case one secret contains another.
  const found = [...registered].filter((secret) => text.includes(secret)).sort((a, b) => b.length - a.length);
  const rest = found
    .reduce((result, secret) => result.replaceAll(secret, masked), text)
    .replace(PRIVATE_KEY, (_, header: string, body: string) => header + masked(body))
    .replace(TOKEN, MASK);
  return AFTER_PREFIX.reduce((result, pattern) => result.replace(pattern, `$1${MASK}`), rest);
}
