/** What a file is for, going by its path. `generated` includes vendored code, lock files and translations. */
export type FileKind = "source" | "test" | "docs" | "generated" | "other";

const SOURCE =
  /\.(?:py[xi]?|[cm]?[jt]sx?|go|rs|java|kts?|scala|cs|swift|dart|rb|php|exs?|c|cc|cpp|h|hpp|mm?|lua|sh|sql|vue|svelte)$/;
/** Code that the ranking does not weigh as source code, but that can break a program just as well. */
const OTHER_CODE =
  /\.(?:s?css|less|html?|astro|erb|zig|hs|ml|fs|clj|erl|jl|r|pl|groovy|cxx|ps1|tf|proto|graphql)$/i;
const GENERATED_FOLDER = /^(?:.*\/)?(?:_?vendor(?:ed)?|third[_-]?party|dist|generated|__snapshots__)\//;
const GENERATED =
  /(?:\.min\.\w+|\.map|\.pb\.go|_pb2\.py|\.generated\.\w+|\.lock(?:b|file)?|-lock\.\w+|\.lock\.(?:json|hcl)|npm-shrinkwrap\.json|Package\.resolved|\.sum|\.pot?|\.mo)$/;
const TEST =
  /(?:^|\/)(?:test_[^/]*|conftest\.py|tests\.\w+)$|[._-](?:test|spec)\.\w+$|[a-z](?:Tests?|IT)\.(?:java|kt|scala|cs|php|swift)$/;
const TEST_FOLDER =
  /(?:^|\/)(?:tests|__tests__|__mocks__|testdata|e2e)\/|^(?:test|spec|testing)\/|\/test\/(?!.*\.py$)/;
const DOCS =
  /\.(?:mdx?|MD|rst|adoc)$|^(?:docs?|examples?|samples?|benchmarks?|bench)\/|(?:^|\/)[A-Z]{6,}(?:\.txt)?$/;

/** Whether a file is an image, a font, a sound, a video or a PDF, going by its name. */
export function isMediaFile(path: string): boolean {
  return /\.(?:png|jpe?g|gif|ico|webp|avif|bmp|pdf|woff2?|[ot]tf|mp[34]|mov|webm|wav|ogg)$/i.test(path);
}

export const isOtherCode = (path: string): boolean => OTHER_CODE.test(path);

/** The folder by whose name a file counts as generated, with a slash at its end. */
export const generatedFolderOf = (path: string): string | undefined => GENERATED_FOLDER.exec(path)?.[0];

/** Tells source code from tests, documentation, generated files and the rest. */
export function fileKind(path: string): FileKind {
  if (GENERATED_FOLDER.test(path) || GENERATED.test(path)) return "generated";
  if (path.startsWith(".github/workflows/")) return "other";
  if (TEST.test(path) || TEST_FOLDER.test(path)) return "test";
  if (DOCS.test(path)) return "docs";
  return SOURCE.test(path) ? "source" : "other";
}
