#!/usr/bin/env node
import { createContext } from "./context.js";
import { runProgram } from "./program.js";

const context = createContext();
const exitCode = await runProgram(context, process.argv.slice(2));
await context.out.flush();
// A custom board can leave a timer or a socket open, which must not keep a finished command alive.
process.exit(exitCode);
