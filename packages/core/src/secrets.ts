export const MASK = "[secret masked]";

// Each pattern starts at a fixed prefix and either fails within a bounded distance or consumes what it scanned,
// so masking takes linear time.
const TOKENS = [
  /sk-(?:ant|proj|svcacct|admin|or)-[\w-]{20,}/, // Anthropic, OpenAI, OpenRouter
  /sk-[A-Za-z0-9]{32,}/,
  /gh[pousr]_[A-Za-z0-9]{30,}/, // GitHub
  /github_pat_\w{30,}/,
  /glpat-[\w-]{20,}/, // GitLab
  /lin_(?:api|oauth|wh)_[A-Za-z0-9]{30,}/, // Linear
  /xox[abeprs]-[A-Za-z0-9-]{20,}/, // Slack
  /(?:AKIA|ASIA)[A-Z0-9]{16}\b/, // AWS
  /AIza[\w-]{35,}/, // Google
  /(?:[sr]k_(?:live|test)|whsec)_[A-Za-z0-9]{20,}/, // Stripe
  /(?:npm|hf)_[A-Za-z0-9]{34,}/, // npm, Hugging Face
  /pypi-AgE[\w-]{40,}/,
  /SG\.[\w-]{22}\.[\w-]{43}/, // SendGrid
  /eyJ[\w-]{8,500}\.eyJ[\w-]{8,8000}\.[\w-]{10,}/, // JSON Web Token
];
const TOKEN = new RegExp(`(?<!\\w-?)(?:${TOKENS.map(({ source }) => source).join("|")})`, "g");

/** What follows a fixed text that is itself no secret. The first group is kept. */
const AFTER_PREFIX = [
  /(:\/\/[^\s:/@]{0,100}:)[^\s/@${<][^\s/@]{2,200}(?=@)/g,
  /(hooks\.slack\.com\/services\/)[A-Za-z0-9/]{20,}/g,
  /(\bBearer )[\w.~+/=-]{32,}/g,
  /(aws_secret_access_key["']? {0,4}[=:] {0,4}["']?)[A-Za-z0-9/+]{40}/gi,
];

const PRIVATE_KEY =
  /(-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----)((?:\\[rn]|\s){0,40}[A-Za-z0-9+/=]{20}[A-Za-z0-9+/=\s\\]*)/g;

/** Replaces well-known kinds of key, token and password with a mark. Line numbers stay the same. */
export function maskSecrets(text: string): string {
  const masked = text
    .replace(PRIVATE_KEY, (_, header: string, body: string) => header + MASK + body.replace(/[^\n]+/g, ""))
    .replace(TOKEN, MASK);
  return AFTER_PREFIX.reduce((rest, pattern) => rest.replace(pattern, `$1${MASK}`), masked);
}
