import type { AgentRole } from "@joan-agents/core";
import type { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import architect from "../../../../plugin/skills/architect/SKILL.md";
import ba from "../../../../plugin/skills/ba/SKILL.md";
import implement from "../../../../plugin/skills/implement/SKILL.md";
import verify from "../../../../plugin/skills/verify/SKILL.md";

const SKILLS = {
  ba: { title: "Business Analyst", file: ba },
  architect: { title: "Architect", file: architect },
  implement: { title: "Implement", file: implement },
  verify: { title: "Verify", file: verify },
};

/** Offers the plugin's skills as prompts, so that a client without skills gets the same instructions. */
export function addPrompts(server: McpServer, roles: readonly AgentRole[]): void {
  for (const name of [...roles, "implement", "verify"] as const) {
    const { title, file } = SKILLS[name];
    const description = /^description: (.+)$/m.exec(file)?.[1];
    const text = file.replace(/^---.+?^---\s+/ms, "");
    server.registerPrompt(name, { title, description }, () => ({
      messages: [{ role: "user", content: { type: "text", text } }],
    }));
  }
}
