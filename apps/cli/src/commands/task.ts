import { type Command, Option } from "commander";
import type { AddFlags, AuthorFlags, CommentFlags, EditFlags } from "../actions/task/change.js";
import type { ImportFlags } from "../actions/task/import.js";
import type { Context } from "../context.js";
import { encodingOption, mapOption, repeated } from "./parsers.js";

const change = (): Promise<typeof import("../actions/task/change.js")> => import("../actions/task/change.js");

const build = (): Promise<typeof import("../actions/task/build.js")> => import("../actions/task/build.js");

const attachOption = (): Option =>
  new Option("--attach <file>", "attach a file, on the local board; can be repeated").argParser(repeated);

function withDescriptionFlags(command: Command): Command {
  return command
    .option("--description <text>", "the description, in Markdown")
    .addOption(
      new Option("--description-file <file>", "read the description from a file").conflicts("description"),
    );
}

export function registerTask(program: Command, context: Context): void {
  const task = program
    .command("task")
    .description("add, import, list, edit, answer, approve, build and close tasks");
  const onOneTask = (name: string, description: string): Command =>
    task.command(name).description(description).argument("<id>", "the task's id or key");
  const withAuthor = (name: string, description: string): Command =>
    onOneTask(name, description).option("--as <name>", "the author of the comment, on the local board");

  withDescriptionFlags(
    task.command("add").description("add a task to To Do").requiredOption("--title <text>", "the title"),
  )
    .addOption(
      new Option("--priority <level>", "the priority").choices(["urgent", "high", "medium", "low", "none"]),
    )
    .addOption(attachOption())
    .action(async (flags: AddFlags) => (await change()).add(context, flags));

  task
    .command("import")
    .description("add the tasks of an exported backlog; a second import adds nothing")
    .argument("<file>", "CSV, JSON, .xlsx, Markdown, a folder of Markdown tasks, or - for stdin")
    .option("--open-only", "leave out rows whose status is done or cancelled")
    .addOption(mapOption())
    .addOption(encodingOption())
    .option("--dry-run", "show the first tasks and the columns used, and import nothing")
    .action(async (file: string, flags: ImportFlags) =>
      (await import("../actions/task/import.js")).importFile(context, file, flags),
    );

  task
    .command("list")
    .description("list the open tasks, oldest first")
    .option("--column <name>", "only those in this column")
    .option("--tag <name>", "only those that have this tag")
    .action(async (flags: { column?: string; tag?: string }) =>
      (await import("../actions/task/list.js")).list(context, flags),
    );

  onOneTask("show", "show a task with its comments and its plan").action(async (id: string) =>
    (await import("../actions/task/show.js")).show(context, id),
  );

  onOneTask("related", "show the parent, parts, blockers and similar tasks that a model is given").action(
    async (id: string) => (await import("../actions/task/related.js")).related(context, id),
  );

  withDescriptionFlags(
    onOneTask("edit", "change a task's text, column or tags").option("--title <text>", "the title"),
  )
    .option("--column <name>", "move it to this column")
    .option("--add-tag <name>", "put a tag on; can be repeated", repeated)
    .option("--remove-tag <name>", "take a tag off; can be repeated", repeated)
    .action(async (id: string, flags: EditFlags) => (await change()).edit(context, id, flags));

  onOneTask("close", "close a task, such as a duplicate").action(async (id: string) =>
    (await import("../actions/task/close.js")).close(context, id),
  );

  withAuthor("comment", "comment on a task, such as to answer its questions")
    .argument("<text>", "the comment, in Markdown")
    .addOption(attachOption())
    .action(async (id: string, text: string, flags: CommentFlags) =>
      (await change()).comment(context, id, text, flags),
    );

  withAuthor("approve", "approve a task's plan").action(async (id: string, flags: AuthorFlags) =>
    (await change()).approve(context, id, flags),
  );

  withAuthor("approve-split", "approve a proposed split, so that its parts are created").action(
    async (id: string, flags: AuthorFlags) => (await change()).approveSplit(context, id, flags),
  );

  withAuthor("revise", "ask for changes to a task's plan, also after the hand-over")
    .argument("<text>", "what to change")
    .action(async (id: string, text: string, flags: AuthorFlags) =>
      (await change()).revise(context, id, text, flags),
    );

  task
    .command("next")
    .description("give the handed-over task to build now")
    .action(async () => (await build()).next(context));

  onOneTask("brief", "print all that a developer or a coding agent needs to build a task").action(
    async (id: string) => (await build()).brief(context, id),
  );

  onOneTask("tick", "tick sub-tasks of a handed-over task")
    .argument("<sub-task...>", "their ids, such as DEV-1 TEST-1")
    .action(async (id: string, subtasks: string[]) => (await build()).tick(context, id, subtasks));
}
