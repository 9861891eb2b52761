import type { Command } from "commander";
import type { Context } from "../context.js";

export function registerStatus(program: Command, context: Context): void {
  program
    .command("status")
    .description("show what waits for whom, and today's spend")
    .action(async () => (await import("../actions/status.js")).status(context));
}

export function registerDoctor(program: Command, context: Context): void {
  program
    .command("doctor")
    .description("check the set-up, and list stranded tasks")
    .option("--probe", "also make one real call to each agent's model, which costs a few cents")
    .action(async (flags: { probe?: boolean }) =>
      (await import("../actions/doctor.js")).doctor(context, flags),
    );
}
