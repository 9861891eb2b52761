/** The state folders of version control and of joan-agents. Windows drops trailing dots and spaces, and knows `.git` as `GIT~1`. */
const INTERNAL = /^(?:\.git|git~1|\.hg|\.svn|\.jj|\.joan-agents)[. ]*$/i;

const SECRET = new RegExp(
  [
    /^\.env(?:$|rc$|[._-])|\.env$|^\.dev\.vars|^\.flaskenv$/,
    /\.(?:pem|key|p8|p12|pfx|ppk|jks|keystore|keytab|kdbx|gpg|ovpn|secrets?)$/,
    /\.(?:tfvars|tfvars\.json|tfstate|tfstate\.backup)$/,
    /^id_(?:rsa|dsa|ecdsa|ed25519)/,
    /^\.(?:ssh|aws|azure|gnupg|kube|npmrc|pypirc|pgpass|htpasswd|dockercfg|s3cfg|boto|vault-token)$/,
    /^[._]netrc$|^\.git-credentials$|^\.my\.cnf$|^kubeconfig$|^\.[a-z]*_history$/,
    // Agents' settings: MCP entries hold tokens, and a config from Joan's own agents may hold the webhook secret.
    /^\.?mcp\.json$|^settings\.local\.json$|^\.joan-agents\.json$/,
    /^\.?(?:secrets?|credentials)(?:\.[\w-]+)?\.(?:json|ya?ml|toml|ini|txt|xml|csv|properties)$/,
    /^(?:client[_-]secret|service[_-]?account)[\w.-]*\.json$/,
  ]
    .map(({ source }) => source)
    .join("|"),
  "i",
);

/** Folders with these names usually hold a program's own modules, so only files are hidden. */
const SECRET_FILE = /^(?:credentials|secrets?)$/i;

/** Committed on purpose, to show which settings there are. */
const TEMPLATE = /^\.env[._-](?:example|sample|template|dist)$/i;

export function isInternal(name: string): boolean {
  return INTERNAL.test(name);
}

/** Whether a file or folder of this name usually holds secrets. */
export function holdsSecrets(name: string, isFolder: boolean): boolean {
  return (SECRET.test(name) && !TEMPLATE.test(name)) || (!isFolder && SECRET_FILE.test(name));
}
