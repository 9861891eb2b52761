import type { Command } from "commander";
import type { Context } from "../context.js";

export function registerStatus(program: Command, context: Context): void {
  program
    .command("status")
    .description("show what waits for whom, and today's spend")
    .action(async () => (await import("../actions/status.js")).status(context));
}

export function registerReport(program: Command, context: Context): void {
  program
    .command("report")
    .description("sum up what the agents did, how long tasks waited and what they cost")
    .option("--since <date>", "count only what happened from this day on, such as 2026-01-31")
    .action(async (flags: { since?: string }) =>
      (await import("../actions/report.js")).report(context, flags),
    );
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
