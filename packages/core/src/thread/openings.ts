/** How the agents' comments start. People and other tools match on these. */
export const OPENINGS = {
  ready: "Requirements validated. Task ready for planning.",
  clarified: "Clarification received. Requirements validated. Task ready for planning.",
  questions: "Clarification Needed",
  plan: "Plan ready for review. Approve with @approve-plan mention.",
  closing: "Plan approved. Task ready for implementation.",
  failedCheck: "The branch falls short of the approved plan.",
} as const;
