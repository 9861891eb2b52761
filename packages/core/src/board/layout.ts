import pLimit from "p-limit";
import type { Board } from "../contracts/board.js";
import type { Column, Tag } from "../contracts/task.js";
import { BoardError, InputError } from "../errors.js";
import { sameName } from "../workflow/options.js";
import type { Access } from "./access.js";

type Described = Awaited<ReturnType<Board["describe"]>>;

/** A board's columns and tags, by name. */
export interface Layout {
  describe(): Promise<Described>;
  /** The next use reads the board again. */
  forget(): void;
  /** Throws an `InputError` when the board has no such column. */
  column(name: string): Promise<Column>;
  findTag(name: string): Promise<Tag | undefined>;
  /** Creates the tag if the board lacks it, as one set up for Joan's prompt-based agents does. */
  ensureTag(name: string): Promise<Tag>;
}

/** An exact match wins, for a board that has both `ready` and `Ready`. */
export function findByName<T extends { name: string }>(items: T[], name: string): T | undefined {
  return items.find((item) => item.name === name) ?? items.find((item) => sameName(item.name, name));
}

export function openLayout(board: Board, access: Access): Layout {
  let known: Promise<Described> | undefined;
  const oneAtATime = pLimit(1);

  const forget = (): void => {
    known = undefined;
  };
  const findTag = async (name: string): Promise<Tag | undefined> => findByName((await describe()).tags, name);

  function describe(): Promise<Described> {
    known ??= access
      .read((options) => board.describe(options))
      .catch((error: unknown) => {
        forget();
        throw error;
      });
    return known;
  }

  async function createTag(name: string): Promise<Tag> {
    forget();
    if (!(await findTag(name))) {
      await access.write(() => board.create({ columns: [], tags: [name] })).finally(forget);
    }
    const tag = await findTag(name);
    if (!tag)
      throw new BoardError("forbidden", `The board did not create the tag ${name}. Create it by hand.`);
    return tag;
  }

  return {
    describe,
    forget,
    findTag,
    async column(name) {
      const { columns } = await describe();
      const column = findByName(columns, name);
      if (column) return column;
      throw new InputError(
        `The board has no column "${name}". Its columns are: ${columns.map((each) => each.name).join(", ")}. ` +
          "`joan-agents init` creates the workflow's columns, and workflow.columns maps them to others.",
      );
    },
    ensureTag: async (name) => (await findTag(name)) ?? oneAtATime(createTag, name),
  };
}
