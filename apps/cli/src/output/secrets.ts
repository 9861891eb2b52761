const CREDENTIAL_NAME = /(^|_)(TOKEN|API_?KEY|ACCESS_KEY|SECRET|PASSWORD)$/i;
const URL_PASSWORD = /^(?:[a-z]+:\/\/)?[^:/]*:(?!\/\/)(.+)@/i;
// A shorter value is a stand-in such as "none", and masking it would garble ordinary words.
const SHORTEST_SECRET = 8;

/** A function that replaces the values of the environment's credentials with their variables' names. */
export function secretMask(env: Readonly<Record<string, string | undefined>>): (text: string) => string {
  const secrets = Object.entries(env)
    .map(([name, value = ""]) => {
      if (CREDENTIAL_NAME.test(name)) return { name, value: value.trim() };
      return { name, value: (/_(URL|PROXY)$/i.test(name) && URL_PASSWORD.exec(value)?.[1]) || "" };
    })
    .filter(({ value }) => value.length >= SHORTEST_SECRET)
    .sort((a, b) => b.value.length - a.value.length);
  return (text) => secrets.reduce((masked, { name, value }) => masked.replaceAll(value, `[${name}]`), text);
}
