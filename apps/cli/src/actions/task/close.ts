import type { Context } from "../../context.js";
import { withClient } from "../../wiring/client.js";

export async function close(context: Context, id: string): Promise<void> {
  await withClient(context, (client) => client.closeTask(id));
  context.out.result({ id }, () => `Closed ${id}.`);
}
