import { type BoardChoice, InputError } from "@joan-agents/core";
import { all, createHttp, failedWith, paged } from "@joan-agents/core/adapter";
import { sameName } from "@joan-agents/core/internal";
import * as z from "zod";
import { type Client, createClient, type JiraConnection } from "./client.js";
import { findCriteriaFields, listCustomFields } from "./criteria-field.js";
import { type Project, projectReply } from "./replies.js";

const projectsReply = z.object({ values: z.array(projectReply), isLast: z.boolean().default(true) });

/** A scoped token looks like any other, and shows only in that the site refuses it and the gateway does not. */
async function connect(connection: JiraConnection): Promise<{ client: Client; cloudId?: string }> {
  const client = createClient(connection);
  await client.refuseDataCenter();
  try {
    await client.account();
    return { client };
  } catch (error) {
    if (connection.cloudId || !failedWith(error, "auth")) throw error;
    try {
      const site = createHttp({
        service: "Jira",
        baseUrl: client.site,
        auth: {},
        timeoutMs: connection.timeoutMs,
      });
      const { cloudId } = await site.json("GET", "/_edge/tenant_info", z.object({ cloudId: z.string() }));
      const scoped = createClient({ ...connection, cloudId });
      await scoped.account();
      return { client: scoped, cloudId };
    } catch {
      throw error;
    }
  }
}

function projectsOf(client: Client): Promise<Project[]> {
  return all(
    paged("Jira", async (startAt: number = 0) => {
      const query = { startAt, maxResults: 100 };
      const { values, isLast } = await client.json("GET", "/project/search", projectsReply, { query });
      return { items: values, next: isLast ? undefined : startAt + values.length };
    }),
  );
}

/** The project that is named, by its key or its name, or else all that the account can browse. */
export async function discover(
  connection: JiraConnection & { criteriaField?: string },
  wanted: string | undefined,
): Promise<BoardChoice[]> {
  const { client, cloudId } = await connect(connection);
  const projects = await projectsOf(client);
  const byKey = projects.filter(({ key }) => !wanted || key === wanted.toUpperCase());
  const found = byKey.length > 0 ? byKey : projects.filter(({ name }) => sameName(name, wanted ?? ""));
  if (wanted && found.length === 0) {
    const keys = projects.slice(0, 30).map(({ key }) => key);
    throw new InputError(
      `This account can browse no project "${wanted}". It can browse: ${keys.join(", ") || "none"}.`,
    );
  }
  const fields = (connection.criteriaField ? undefined : await listCustomFields(client)) ?? [];
  return found.map(({ id, key, name }) => {
    const criteriaField = findCriteriaFields(fields, id)[0]?.id;
    return {
      label: name,
      options: { project: key, ...(cloudId && { cloudId }), ...(criteriaField && { criteriaField }) },
    };
  });
}
