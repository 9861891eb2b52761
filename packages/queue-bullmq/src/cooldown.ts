import type { Cooldown } from "@joan-agents/core";
import type { Connection } from "./connection.js";

const RAISE = `
  if tonumber(ARGV[1]) > (tonumber(redis.call("GET", KEYS[1])) or 0) then
    redis.call("SET", KEYS[1], ARGV[1], "PX", ARGV[2])
  end`;

/** Shares a rate-limit wait through Redis. The process also remembers it, so that it holds while Redis is down. */
export function redisCooldown({ client, ask, isUp }: Connection, key: string): Cooldown {
  let known = 0;
  const ifUp = async <T>(command: () => Promise<T>): Promise<T | undefined> =>
    isUp() ? ask(command).catch(() => undefined) : undefined;

  return {
    async until() {
      const shared = Number(await ifUp(() => client.get(key))) || 0;
      known = Math.max(known, shared);
      return known;
    },
    async extend(time) {
      known = Math.max(known, time);
      const left = Math.ceil(time - Date.now());
      if (left > 0) await ifUp(() => client.eval(RAISE, 1, key, time, left));
    },
  };
}
