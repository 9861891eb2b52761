packages:
  - packages/*
  - apps/*
  - examples/*

catalog:
  "@modelcontextprotocol/sdk": ^1.32.3
  "@photostructure/sqlite": 1.2.1
  "@vscode/ripgrep": 1.18.0
  markdown-it: ^15.0.3
  zod: ^4.6.7

# Each of these ships prebuilt binaries, so no install script has to run.
allowBuilds:
  "@photostructure/sqlite": false
  esbuild: false
  msgpackr-extract: false

# Newer versions of these need Node 22.
overrides:
  graphql: ^16
  strip-json-comments@5: 5.0.3
