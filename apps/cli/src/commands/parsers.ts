import { Command, InvalidArgumentError, Option, type ParseOptionsResult } from "commander";

/** A parser for a flag whose value is a whole number in a range. */
export function wholeNumber(min: number, max = Number.MAX_SAFE_INTEGER): (text: string) => number {
  const range = max === Number.MAX_SAFE_INTEGER ? `of ${min} or more` : `from ${min} to ${max}`;
  return (text) => {
    const value = /^\d+$/.test(text.trim()) ? Number(text) : Number.NaN;
    if (value >= min && value <= max) return value;
    throw new InvalidArgumentError(`Give a whole number ${range}.`);
  };
}

/** A parser for a flag that can be given several times. */
export const repeated = (text: string, earlier: string[] = []): string[] => [...earlier, text];

/** `--map FIELD=NAME`, for the commands that read a backlog. */
export function mapOption(): Option {
  const help = "read a field, such as title or description, from the column of this name; can be repeated";
  return new Option("--map <field=name>", help).argParser((text, earlier: Record<string, string[]> = {}) => {
    const [, field, name] = /^\s*([a-z]+)\s*=(.+)$/is.exec(text) ?? [];
    if (!field || !name) throw new InvalidArgumentError("Give a field and a column, such as title=Feature.");
    const key = field.toLowerCase();
    return { ...earlier, [key]: repeated(name, Object.hasOwn(earlier, key) ? earlier[key] : []) };
  });
}

/** `--encoding NAME`, for the commands that read a backlog. */
export const encodingOption = (): Option =>
  new Option(
    "--encoding <name>",
    "the encoding of a file that is not UTF-8, such as windows-1252 or shift_jis",
  );

const DASHED_TEXT = /^-[^=\s]*\s/;

/** Reads an argument such as "- first point" as text and not as a flag, since no flag has a space in its name. */
export class TextFriendlyCommand extends Command {
  override createCommand(name?: string): Command {
    return new TextFriendlyCommand(name);
  }

  override parseOptions(args: string[]): ParseOptionsResult {
    const { operands, unknown } = super.parseOptions(args);
    const [first, ...rest] = unknown;
    if (this.commands.length > 0 || first === undefined || !DASHED_TEXT.test(first))
      return { operands, unknown };
    const after = this.parseOptions(rest);
    return { operands: [...operands, first, ...after.operands], unknown: after.unknown };
  }
}

/** A flag that takes one of `choices`, in any letter case. */
export function choice(flags: string, description: string, choices: string[]): Option {
  return new Option(flags, description).choices(choices).argParser((text) => {
    if (choices.includes(text.toLowerCase())) return text.toLowerCase();
    throw new InvalidArgumentError(`Choose one of ${choices.join(", ")}.`);
  });
}

export function providerOption(): Option {
  const providers = ["anthropic", "claude-code", "openai", "none"];
  return choice("--llm <provider>", 'the model provider; "none" uses rules', providers);
}
