import type { CommentView, Question, TaskState } from "@joan-agents/core";
import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import { send, type TaskDetail, taskPath } from "../api.js";
import { InlineMarkdown, Markdown } from "../components/markdown.js";
import { ErrorNote } from "../components/placeholders.js";
import { useAction } from "../hooks/use-action.js";
import { useDraft } from "../hooks/use-draft.js";
import { submitOnModifiedEnter } from "../hooks/use-shortcut.js";
import type { ShownPlan } from "../plan/use-shown-plan.js";
import { STATES } from "../states.js";

const GUIDE: Record<TaskState, { heading: string; text: string }> = {
  "needs-answer": { heading: "Answer the questions", text: "Reply here, or edit the description." },
  "needs-review": {
    heading: "Review the plan",
    text: "Approve it to hand it over to development, or say what to change.",
  },
  paused: { heading: "Paused", text: "The agents leave this task alone until you resume it." },
  invalid: { heading: "This task cannot be understood", text: "Edit it, and the analyst will look again." },
  stranded: { heading: "No agent will pick this up", text: "" },
  "to-analyse": {
    heading: "With the analyst",
    text: "It checks that the requirements are complete. Nothing is needed from you yet.",
  },
  "to-plan": { heading: "With the architect", text: "A plan for you to review comes next." },
  "to-finish": {
    heading: "With the agents",
    text: "They have a step to finish. Nothing is needed from you.",
  },
  "handed-over": {
    heading: "Ready to build",
    text: "The plan was approved, and its sub-tasks are in the description.",
  },
  outside: { heading: "Outside the workflow", text: "The agents do not act on this task." },
};

const FORMS = {
  answer: { label: "Your answer", button: "Send answer", route: "comments", hint: "1: yes, 2: your call" },
  revise: {
    label: "What should change?",
    button: "Ask for changes",
    route: "revise",
    hint: "The architect will revise the plan.",
  },
  comment: { label: "Add a comment", button: "Comment", route: "comments", hint: "Markdown works." },
};

const EXPLAINED_BY: Partial<Record<TaskState, CommentView["kind"]>> = {
  "needs-answer": "questions",
  "needs-review": "reply",
  paused: "pause",
  invalid: "invalid",
};

/** The agents' newest comment, if it says why the task waits. */
export function lastWord({ state, comments }: TaskDetail): CommentView | undefined {
  const last = comments.findLast(
    ({ kind }) => kind !== "person" && kind !== "bot" && (kind !== "pause" || state === "paused"),
  );
  return last?.kind === EXPLAINED_BY[state] ? last : undefined;
}

function Questions({ questions, onPick }: { questions: Question[]; onPick(line: string): void }): VNode {
  return (
    <ol class="questions">
      {questions.map(({ text, suggestion }, index) => (
        <li key={text}>
          <InlineMarkdown text={text} />
          {suggestion && (
            <p class="suggestion">
              <span>
                Suggested: <InlineMarkdown text={suggestion} />
              </span>
              <button
                type="button"
                class="button small"
                aria-label={`Accept suggestion ${index + 1}`}
                onClick={() => onPick(`${index + 1}: yes`)}
              >
                Accept
              </button>
            </p>
          )}
        </li>
      ))}
    </ol>
  );
}

/** What the task needs from a person. Its one text box stays put in every state, so no update can take a draft away. */
export function NextStep({ task, shown }: { task: TaskDetail; shown: ShownPlan }): VNode {
  const [text, setText, latestText] = useDraft(`reply:${task.id}`, "");
  const box = useRef<HTMLTextAreaElement>(null);
  const action = useAction();
  const approvedAt = useRef<TaskDetail>(null);

  const { heading, text: guide } = GUIDE[task.state];
  const reviewed = task.state === "needs-review" ? shown.plan : undefined;
  const asking = task.state === "needs-answer";
  const form = FORMS[reviewed ? "revise" : asking ? "answer" : "comment"];
  const said = lastWord(task);
  const questions = said?.questions?.length ? said.questions : undefined;
  const why = questions ? "" : (said?.text ?? [task.problem, task.remedy].filter(Boolean).join("\n\n"));

  function post(route: string): void {
    if (!text.trim()) return void box.current?.focus();
    void action.run(async () => {
      await send(`${taskPath(task.id)}/${route}`, { text });
      if (route === "revise") shown.release();
      // Whatever was typed while it was being sent stays.
      const now = latestText();
      setText((now.startsWith(text) ? now.slice(text.length) : now) || undefined);
    });
  }

  function submit(event: Event): void {
    event.preventDefault();
    post(form.route);
  }

  function addLine(line: string): void {
    if (!text.split("\n").includes(line)) setText(`${`${text.trimEnd()}\n${line}`.trimStart()}\n`);
    box.current?.focus();
  }

  function approve(): void {
    // The button outlasts an approval until the task has been read again.
    if (approvedAt.current === task) return;
    void action.run(async () => {
      await send(`${taskPath(task.id)}/approve`, { revision: reviewed?.revision });
      approvedAt.current = task;
    });
  }

  return (
    <section class="panel padded next-step" aria-label="Next step" data-tone={STATES[task.state].tone}>
      <h2 aria-live="polite">{heading}</h2>
      {why ? <Markdown text={why} /> : <p class="hint">{guide}</p>}
      {questions && <Questions questions={questions} onPick={addLine} />}
      {shown.newer && (
        <p class="note" data-tone="question" role="status">
          The plan changed while you were reading it.
          <button type="button" class="button small" onClick={shown.release}>
            Show the latest
          </button>
        </p>
      )}
      {reviewed && (
        <button type="button" class="button primary wide" aria-busy={action.busy} onClick={approve}>
          Approve revision {reviewed.number}
        </button>
      )}
      <form key="reply" onSubmit={submit} onKeyDown={submitOnModifiedEnter}>
        <label>
          {form.label}
          <textarea
            ref={box}
            rows={4}
            dir="auto"
            required
            placeholder={form.hint}
            value={text}
            onInput={(event) => setText(event.currentTarget.value)}
          />
        </label>
        <ErrorNote error={action.error} />
        <div class="buttons">
          <button type="submit" class={asking ? "button primary" : "button"} aria-busy={action.busy}>
            {form.button}
          </button>
          {reviewed && (
            <button type="button" class="button plain" onClick={() => post("comments")}>
              Only comment
            </button>
          )}
        </div>
      </form>
    </section>
  );
}
