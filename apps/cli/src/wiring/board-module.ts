import { type BoardDefinition, InputError } from "@joan-agents/core";
import { importDefault } from "./module.js";

/** Loads the adapter that `board.module` names. */
export async function loadBoardModule(name: string, directory: string): Promise<BoardDefinition> {
  const refuse = (why: string): InputError => new InputError(`"board.module" is ${name}, which ${why}`);
  const definition = (await importDefault("board.module", name, directory)) as
    | Partial<BoardDefinition>
    | undefined;
  if (typeof definition?.create !== "function") {
    throw refuse(
      "is not a board. It must have `export default defineBoard({ apiVersion: 1, options, create })`.",
    );
  }
  if (definition.apiVersion !== 1) {
    throw refuse(`has apiVersion ${definition.apiVersion}. This joan-agents runs boards with apiVersion 1.`);
  }
  if (typeof definition.options?.["~standard"]?.validate !== "function") {
    throw refuse("has no `options` schema. Give one that follows Standard Schema, such as `z.object({})`.");
  }
  return definition as BoardDefinition;
}
