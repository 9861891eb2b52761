import { InputError } from "../errors.js";
import { registerSecret } from "../secrets.js";

const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;

/**
 * A token without the white space around it. Throws an `InputError` with the message `missing` when there is none,
 * and one that names the `variable` when it cannot be sent in a header. From now on, the token is masked in every
 * prompt and comment.
 */
export function checkedToken(given: string | undefined, variable: string, missing: string): string {
  const token = given?.trim();
  if (!token) throw new InputError(missing);
  // `fetch` would refuse such a header with a message that quotes it.
  if (/[^!-~]/.test(token)) {
    throw new InputError(`${variable} holds a space or a character that no token has. Copy it again.`);
  }
  registerSecret(token);
  return token;
}

/** An address that is safe to send a token to, without a closing slash. `name` starts the `InputError`'s message. */
export function checkedUrl(given: string, name: string): string {
  const url = URL.canParse(given) ? new URL(given) : undefined;
  if (url?.protocol !== "https:" && !(url?.protocol === "http:" && LOOPBACK.test(url.hostname))) {
    throw new InputError(
      `${name} must be an https URL, or an http one on this machine: it receives the token.`,
    );
  }
  if (url.username || url.password || url.search) {
    throw new InputError(`${name} must hold no login or query. Credentials come from the environment.`);
  }
  return url.origin + url.pathname.replace(/\/+$/, "");
}
