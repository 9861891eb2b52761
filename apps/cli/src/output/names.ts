import type { AgentRole } from "@joan-agents/core";

export const AGENT_NAMES: Record<AgentRole, string> = { ba: "Business Analyst", architect: "Architect" };
