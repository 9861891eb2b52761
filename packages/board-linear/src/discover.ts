import { type BoardChoice, InputError } from "@joan-agents/core";
import { sameName } from "@joan-agents/core/internal";
import { allPages, type Client } from "./client.js";
import { readTeams } from "./operations.js";

/** The teams that the credential can see, or those of them that `wanted` is the key, id or name of. */
export async function discover(client: Client, wanted: string | undefined): Promise<BoardChoice[]> {
  const teams = await allPages(async (after) => (await client.send(readTeams, { after })).teams);
  const matching = teams.filter(
    ({ id, key, name }) => !wanted || [id, key, name].some((each) => sameName(each, wanted)),
  );
  if (matching.length === 0 && teams.length > 0) {
    const keys = teams.map(({ key }) => key).join(", ");
    throw new InputError(`This credential sees no Linear team '${wanted}'. It sees ${keys}.`);
  }
  return matching.map(({ key, name }) => ({ label: `${name} (${key})`, options: { team: key } }));
}
