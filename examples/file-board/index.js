// Tells the CLI which options the adapter takes, and how to create it.
import { resolve } from "node:path";
import { defineBoard } from "@joan-agents/core";
import { z } from "zod";
import { fileBoard } from "./board.js";

export default defineBoard({
  apiVersion: 1,
  about: { label: "JSON files", name: ({ folder }) => `the folder "${folder}"` },
  options: z.object({ folder: z.string().min(1) }),
  create: ({ folder }, { directory }) => fileBoard(resolve(directory, folder)),
});
