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

overrides:
  # Newer versions of these need Node 22.
  graphql: ^16
  strip-json-comments@5: 5.0.3
  # Tests read one JSON file of this package, so the editor that it depends on is left out.
  "@atlaskit/adf-schema>@atlaskit/adf-schema-generator": "-"
  "@atlaskit/adf-schema>@atlaskit/editor-prosemirror": "-"
  "@atlaskit/adf-schema>@atlaskit/platform-feature-experiments": "-"
  "@atlaskit/adf-schema>@atlaskit/platform-feature-flags": "-"
  "@atlaskit/adf-schema>@atlaskit/tmp-editor-statsig": "-"
  "@atlaskit/adf-schema>@babel/runtime": "-"
  "@atlaskit/adf-schema>css-color-names": "-"
  "@atlaskit/adf-schema>linkify-it": "-"
  "@atlaskit/adf-schema>memoize-one": "-"
