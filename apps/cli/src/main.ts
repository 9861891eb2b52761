import { type Command, CommanderError } from "commander";
import { version } from "../package.json";
import { registerAgents } from "./commands/agents.js";
import { registerAsk } from "./commands/ask.js";
import { registerCheck } from "./commands/check.js";
import { registerDemo } from "./commands/demo.js";
import { registerEvalDuplicates } from "./commands/eval-duplicates.js";
import { registerEvalLocalisation } from "./commands/eval-localisation.js";
import { registerEvalRequirements } from "./commands/eval-requirements.js";
import { registerInit } from "./commands/init.js";
import { registerDoctor, registerReport, registerStatus } from "./commands/inspect.js";
import { registerLocate } from "./commands/locate.js";
import { registerMcp } from "./commands/mcp.js";
import { TextFriendlyCommand } from "./commands/parsers.js";
import { registerServe } from "./commands/serve.js";
import { registerTask } from "./commands/task.js";
import { registerVerify } from "./commands/verify.js";
import { registerWorker } from "./commands/worker.js";
import { type Context, createContext, type Host } from "./context.js";
import { useProxy } from "./wiring/proxy.js";

const EXAMPLES = `
Examples:
  joan-agents demo                      See the whole workflow, with no key
  joan-agents init                      Start a local board in this repository
  joan-agents task import backlog.csv   Put a backlog on it
  joan-agents run --dry-run             See what the agents would do

Exit codes: 0 done, 1 a task or service failed, 2 bad usage, config or input.`;

// Files under commands/ only declare flags, and load their work from actions/. That keeps --help quick.
export function createProgram(context: Context): Command {
  const program = new TextFriendlyCommand("joan-agents")
    .description("Turns a raw backlog into approved, buildable plans, on the tracker you use.")
    .option("--config <file>", "use this config, not the nearest .joan-agents.json")
    .option("--json", "print one JSON document on stdout")
    .option("--verbose", "show more detail, and stack traces")
    .version(version, "--version", "print the version")
    .helpOption("-h, --help", "show help")
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({
      writeOut: (text) => context.stdout.write(text),
      writeErr: (text) => context.stderr.write(text),
      outputError: () => undefined,
    })
    .addHelpText("after", EXAMPLES)
    .exitOverride();
  program.hook("preAction", () => useProxy(context));
  for (const flag of ["config", "json", "verbose"]) {
    program.on(`option:${flag}`, () => Object.assign(context.flags, program.opts()));
  }

  program.commandsGroup("Get started:");
  registerDemo(program, context);
  registerInit(program, context);

  program.commandsGroup("Work on the board:");
  registerAgents(program, context);
  registerTask(program, context);
  registerVerify(program, context);
  registerStatus(program, context);
  registerReport(program, context);
  registerDoctor(program, context);

  program.commandsGroup("Without a board:");
  registerCheck(program, context);
  registerLocate(program, context);
  registerAsk(program, context);
  const evaluate = program.command("eval").description("score the configured agents on labelled cases");
  registerEvalRequirements(evaluate, context);
  registerEvalLocalisation(evaluate, context);
  registerEvalDuplicates(evaluate, context);

  program.commandsGroup("Keep it running:");
  registerServe(program, context);
  registerWorker(program, context);
  registerMcp(program, context);
  // This comes last, because commands that are added later would inherit the help command and its group.
  return program.commandsGroup("Get started:").helpCommand("help [command]", "show help for a command");
}

function reportUsage({ out }: Context, error: CommanderError): number {
  if (error.exitCode === 0) return 0;
  // With no command, commander has printed the help, and has no message of its own.
  const cause = error.code === "commander.help" ? "name a command." : error.message.replace(/^error: /, "");
  const sentence = cause.replace(/^./, (first) => first.toUpperCase());
  out.error({ kind: "usage", message: `${sentence}\nAdd --help to see how the command is used.` });
  return 2;
}

async function reportFailure({ out, flags }: Context, error: unknown): Promise<number> {
  const { describeFailure } = await import("./failure.js");
  const { exitCode, kind, message } = describeFailure(error);
  out.error({ kind, message });
  if (flags.verbose) out.debug((await import("node:util")).inspect(error, { depth: 1 }));
  else if (kind === "unexpected") out.notice("Add --verbose to see where it happened.");
  return exitCode;
}

/** Runs one command line, reports whatever goes wrong, and returns the exit code once all output is written. */
export async function main(args: string[], host: Host): Promise<number> {
  const context = createContext(host);
  try {
    const command = createProgram(context).parseAsync(args, { from: "user" });
    await Promise.race([command, host.crashed ?? command]);
    const writeError = await context.out.flush();
    return writeError ? await reportFailure(context, writeError) : context.exitCode;
  } catch (error) {
    return error instanceof CommanderError
      ? reportUsage(context, error)
      : await reportFailure(context, error);
  } finally {
    await Promise.allSettled(context.cleanUps.map((cleanUp) => cleanUp()));
    await context.out.flush();
  }
}
