import type { Board } from "./board.js";

/** What an adapter is given beside its options, so that it need not read the process's state. */
export interface BoardContext {
  /** Where credentials come from. */
  env: Readonly<Record<string, string | undefined>>;
  /** The folder of the config file. */
  directory: string;
  /** The folder for local files, which git ignores. */
  stateDirectory: string;
  /** The config's `projectId`. */
  projectId?: string;
  /** The workflow's column names, for a tracker that has no columns of its own. */
  columns: { todo: string; analyse: string; development: string };
  /** The names of the workflow's tags and of `onlyTag`, for a tracker on which a tag exists only while it is used. */
  tags?: readonly string[];
  /** Tells the user something that does not stop the run. */
  warn(message: string): void;
}

/** A project, team or repository that `init` can offer. */
export interface BoardChoice {
  label: string;
  /** Keys for the config's `board` entry. */
  options: Record<string, string>;
  /** The config's `projectId`, for a board that uses it. */
  projectId?: string;
}

/** A validator that follows Standard Schema, as those of zod, valibot and arktype do. */
export interface OptionsSchema<Options> {
  readonly "~standard": {
    validate(value: unknown): OptionsResult<Options> | Promise<OptionsResult<Options>>;
  };
}

type OptionsResult<Options> =
  | { readonly value: Options; readonly issues?: undefined }
  | {
      readonly issues: readonly {
        readonly message: string;
        readonly path?: readonly (PropertyKey | { readonly key: PropertyKey })[] | undefined;
      }[];
    };

/** What a board tells about itself, so that no program needs to know it by name. */
interface BoardAbout {
  /** The tracker, as `init` offers it, such as `GitHub Issues`. */
  label: string;
  /** Shown beside the label, such as `needs GITHUB_TOKEN`. */
  hint?: string;
  /** One board in a sentence, such as `the Linear team ENG`. The options are the config's, not yet validated. */
  name?(options: Record<string, unknown>, config: { projectId?: string; projectName?: string }): string;
  /** The flags of `init` that it takes. Each sets the option of its name. Any other is set by `--option`. */
  flags?: readonly ("apiUrl" | "project" | "repo" | "team" | "transport")[];
  /** The options that tell one board from another, where a time-out does not. By default all of them. */
  identity?: readonly string[];
  /** It needs the config's `projectId`, which `--project` then sets. */
  usesProjectId?: boolean;
  /** Its boards are `local` and are nobody else's, so rules may judge by default and `init` sets no `onlyTag`. */
  local?: boolean;
}

/** How a config's `board` entry becomes a `Board`. */
export interface BoardDefinition<Options = unknown> {
  /** The version of the `Board` contract that the adapter was written for. */
  apiVersion: 1;
  about?: BoardAbout;
  /** Validates the `board` entry, less its `type` or `module` key. */
  options: OptionsSchema<Options>;
  /** Throws an `InputError` for a missing credential or choice. */
  create(options: Options, context: BoardContext): Board | Promise<Board>;
  /** Lists what the credentials can reach, narrowed by the options that are already known. */
  discover?(options: Record<string, unknown>, context: BoardContext): Promise<BoardChoice[]>;
}

/** Declares a board adapter. Make the result the module's default export. */
export function defineBoard<Options>(definition: BoardDefinition<Options>): BoardDefinition<Options> {
  return definition;
}
