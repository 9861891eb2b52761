type Environment = Readonly<Record<string, string | undefined>>;

const CREDENTIAL_NAME =
  /(?:TOKEN|SECRET|PASSWORD|PASSWD|PASSPHRASE|(?:API|ACCESS|SECRET|PRIVATE|SIGNING|ENCRYPTION|MASTER)[_-]?KEY|_PAT|_PASS)(?:_?\d+)?$/i;
/** Such a name may also stand for a path or a setting, so its value must look random too. */
const POSSIBLE_CREDENTIAL_NAME = /(?:^|_)(?:KEY|TOKEN|SECRET|PASSWORD|AUTH|CREDENTIALS?)(?:_|$)/i;
const RANDOM_VALUE = /^(?=.*\d[a-z]+\d)\w[\w+/=-]{15,}$/i;
const URL_PASSWORD = /^(?:[a-z+]+:\/\/)?[^:/]*:(?!\/\/)(.+)@/i;
// A shorter value is a placeholder such as "none", and masking it would garble ordinary words.
const SHORTEST_SECRET = 8;

/** The environment's tokens, keys and passwords, each with its variable's name. The longest comes first. */
export function credentialsIn(env: Environment): { name: string; value: string }[] {
  return Object.entries(env)
    .map(([name, value = ""]) => {
      const looksSecret = POSSIBLE_CREDENTIAL_NAME.test(name) && RANDOM_VALUE.test(value.trim());
      if (looksSecret || CREDENTIAL_NAME.test(name)) return { name, value: value.trim() };
      return { name, value: (/_(UR[LI]|DSN|PROXY)$/i.test(name) && URL_PASSWORD.exec(value)?.[1]) || "" };
    })
    .filter(({ value }) => value.length >= SHORTEST_SECRET)
    .sort((a, b) => b.value.length - a.value.length);
}

/** A function that replaces the values of the environment's credentials with their variables' names. */
export function secretMask(env: Environment): (text: string) => string {
  const secrets = credentialsIn(env);
  return (text) => secrets.reduce((masked, { name, value }) => masked.replaceAll(value, `[${name}]`), text);
}
