import type { AgentRole } from "@joan-agents/core";
import { type Command, InvalidArgumentError, Option } from "commander";
import type { RunFlags } from "../actions/run.js";
import type { Context } from "../context.js";
import { wholeNumber } from "./parsers.js";

const COMMANDS: [name: string, roles: AgentRole[], description: string][] = [
  ["run", ["ba", "architect"], "run the Business Analyst, then the Architect"],
  ["ba", ["ba"], "judge requirements, and ask what is unclear"],
  ["architect", ["architect"], "plan Ready tasks, and hand over approved plans"],
];

function idleLimit(text: string): number | "never" {
  if (text.toLowerCase() === "never") return "never";
  if (/^\d+$/.test(text) && Number(text) >= 1) return Number(text);
  throw new InvalidArgumentError('Give a whole number of 1 or more, or "never".');
}

export function registerAgents(program: Command, context: Context): void {
  for (const [name, roles, description] of COMMANDS) {
    program
      .command(name)
      .description(description)
      .option("--loop", "keep polling the board")
      .option("--max-idle <n>", 'with --loop: stop after this many idle polls, or "never"', idleLimit)
      .option("--task <id>", "look only at the task with this id or key")
      .option("--concurrency <n>", "how many tasks to handle at a time", wholeNumber(1))
      .option("--limit <n>", "the most tasks to judge in this run", wholeNumber(0))
      .addOption(new Option("--dry-run", "judge once, print the changes, and make none").conflicts("loop"))
      .option("--no-task-text", "name tasks only by their keys, for a CI job whose logs others can read")
      .option("--journal <file>", "record the steps and the spend in this file, not in the project's")
      .action(async (flags: RunFlags) => {
        const { run } = await import("../actions/run.js");
        await run(context, roles, flags);
      });
  }
}
