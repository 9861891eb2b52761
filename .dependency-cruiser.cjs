const forbid = (name, from, to) => ({ name, severity: "error", from, to });

/** Imports point down: apps, then agents, then their loop, then llm, codebase, boards and the queue, then core. */
module.exports = {
  forbidden: [
    forbid("no-cycles", {}, { circular: true }),
    forbid("packages-import-no-app", { path: "^packages/" }, { path: "^apps/" }),
    forbid(
      "core-and-plug-ins-import-only-core",
      {
        path: "^packages/(core|adf|llm|codebase|board-[^/]+|queue-[^/]+)/",
        pathNot: "^packages/board-jira/",
      },
      { path: "^packages/", pathNot: "^packages/(core|$1)/" },
    ),
    forbid(
      "jira-and-the-importer-import-only-core-and-adf",
      { path: "^packages/(board-jira|import)/" },
      { path: "^packages/", pathNot: "^packages/(core|adf|$1)/" },
    ),
    forbid(
      "agents-import-no-board-or-agent",
      { path: "^packages/(agents?-[^/]+)/" },
      { path: "^packages/", pathNot: "^packages/(core|llm|codebase|agent-loop|$1)/" },
    ),
    forbid(
      "agents-import-no-provider",
      { path: "^packages/agents?-" },
      { path: "^packages/llm/src/providers/", reachable: true },
    ),
    forbid(
      "core-and-agents-import-no-vendor-sdk",
      { path: "^packages/(core|agents?-[^/]+)/" },
      { path: "(^|node_modules/)(@anthropic-ai|@linear|@octokit|@modelcontextprotocol|openai|bullmq)(/|$)" },
    ),
    forbid(
      "the-runner-is-on-top-of-core",
      { path: "^packages/core/src/(board|spend|judge|workflow|contracts)/" },
      { path: "^packages/core/src/runner/" },
    ),
    forbid(
      "the-server-is-handed-its-board-and-agents",
      { path: "^apps/server/" },
      { path: "^(apps/cli|packages/(board-|queue-|llm))" },
    ),
  ],
  options: {
    doNotFollow: { path: "node_modules" },
    exclude: { path: "^(apps|packages)/[^/]+/(dist|test|demo|tsup\\.config\\.ts)" },
    tsPreCompilationDeps: true,
    tsConfig: { fileName: "tsconfig.json" },
    enhancedResolveOptions: { exportsFields: ["exports"], conditionNames: ["import", "node", "default"] },
  },
};
