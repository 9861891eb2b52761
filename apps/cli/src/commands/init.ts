import { type Command, InvalidArgumentError, Option } from "commander";
import type { InitFlags } from "../actions/init/draft.js";
import type { Context } from "../context.js";
import { BOARDS } from "../wiring/boards.js";
import { choice, providerOption } from "./parsers.js";

/** A parser for `--flag key=value`, which can be given several times. */
function pairs(keys: RegExp, example: string) {
  return (text: string, earlier: Record<string, string> = {}): Record<string, string> => {
    const [, key = "", value = ""] = /^([^=]+)=(.+)$/.exec(text) ?? [];
    if (!keys.test(key)) throw new InvalidArgumentError(`Write it as ${example}.`);
    return { ...earlier, [key]: value };
  };
}

const EXAMPLES = `
Examples:
  joan-agents init --yes
  LINEAR_API_KEY=… joan-agents init --board linear --team ENG
  GITHUB_TOKEN=… joan-agents init --board github --repo owner/name
  JIRA_EMAIL=… JIRA_API_TOKEN=… joan-agents init --board jira --api-url URL
  JOAN_AUTH_TOKEN=… joan-agents init --board joan --project "My project"`;

export function registerInit(program: Command, context: Context): void {
  program
    .command("init")
    .description("write the config, and create missing columns and tags")
    .addOption(choice("--board <type>", "the tracker; by default a local board", Object.keys(BOARDS)))
    .addOption(new Option("--module <path>", "a board of your own: a file or a package").conflicts("board"))
    .option("--project <id>", "the project, on a tracker that has them")
    .option("--team <key>", "the team, on a tracker that has them")
    .option("--repo <owner/name>", "the repository whose issues are the board")
    .addOption(choice("--transport <how>", "how to connect, on a tracker that has two ways", ["rest", "mcp"]))
    .option("--api-url <url>", "the tracker's API, if it is not the usual one")
    .option("--option <key=value>", "any other option of the board", pairs(/^\w+$/, "key=value"))
    .option(
      "--column <role=name>",
      "use this column as todo, analyse or development",
      pairs(/^(todo|analyse|development)$/, "todo=NAME, analyse=NAME or development=NAME"),
    )
    .addOption(providerOption())
    .option("-y, --yes", "ask nothing, and take the defaults")
    .addHelpText("after", EXAMPLES)
    .action(async (flags: InitFlags) => (await import("../actions/init/init.js")).init(context, flags));
}
