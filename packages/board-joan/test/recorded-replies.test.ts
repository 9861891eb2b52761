import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { z } from "zod";
import { mcpApi } from "../src/mcp/mcp-api.js";
import * as replies from "../src/mcp/replies.js";
import { projectRecord, taskRecord } from "../src/records.js";

const folder = process.env.JOAN_AGENTS_REFERENCE;
const recording = folder && JSON.parse(readFileSync(join(folder, "joan-mcp-replies.json"), "utf8"));

const id = (letter, n) => `${letter.repeat(8)}-0000-4000-8000-${String(n).padStart(12, "0")}`;
const PLAN = `plan-${id("b", 1)}.md`;

const PARSERS = {
  list_projects: (reply) => replies.parseListing(reply, "project"),
  list_tasks: (reply) => replies.parseListing(reply, "task"),
  list_columns: (reply) => replies.parseNamed(reply, "column"),
  list_project_tags: (reply) => replies.parseNamed(reply, "tag"),
  get_task_tags: (reply) => replies.parseNamed(reply, "tag"),
  list_task_comments: replies.parseComments,
  get_project: (reply) => replies.parseRecord(reply, projectRecord),
  get_task: (reply) => replies.parseRecord(reply, taskRecord),
  list_attachments: (reply) => replies.parseAttachmentIds(reply, PLAN),
  get_attachment: replies.parseAttachment,
};
const UNUSED_TOOLS = /resource|set_task_tags|update_task_comment|download_url|actionable/;

const FAILURES = {
  auth: /^error\.(first\.)?401$/,
  forbidden: /^error\.403$/,
  "not-found": /^(error\.404|task\.get\.missing)$/,
  "rate-limited": /^error\.429$/,
  invalid:
    /duplicate|limit101|baduuid|byname|conflict|imitation$|^comment\.(10001|emoji|empty)|quotedname|^error\.(422|400)/,
  unavailable:
    /^error\.(?!first\.recovered)|emptybody|nofilename|^comments\.locale\.(?!en_US|C\.|de_DE\.UTC)/,
};

function parse(name) {
  const { name: tool, result } = recording.calls.find((call) => call.case === name);
  return (PARSERS[tool] ?? replies.parseConfirmation)({ tool, text: result.content[0].text });
}

describe.skipIf(!recording)(
  "joan-mcp's recorded replies (skipped unless JOAN_AGENTS_REFERENCE is set)",
  () => {
    it("are each a success, or a failure of the right kind", () => {
      const cases = recording.calls.filter(({ name }) => !UNUSED_TOOLS.test(name)).map((call) => call.case);
      const outcome = (name) => {
        try {
          parse(name);
          return "success";
        } catch (error) {
          return error.kind ?? error;
        }
      };
      const expected = (name) => Object.keys(FAILURES).find((kind) => FAILURES[kind].test(name)) ?? "success";
      expect(cases.length).toBeGreaterThan(90);
      expect(cases.map((name) => [name, outcome(name)])).toEqual(cases.map((name) => [name, expected(name)]));
    });

    it("give the columns, tags and projects", () => {
      const names = (name) => parse(name).map((row) => row.name);
      expect(names("columns.list")).toEqual(["To Do", "Analyse", "Development", "Done"]);
      expect(names("tags.list")).toHaveLength(3);
      expect(parse("tasktags.two")[1]).toEqual({ id: id("d", 2), name: "Needs-Clarification" });
      expect([names("tags.none"), names("tasktags.none")]).toEqual([[], []]);
      expect(parse("projects.multiline")).toEqual({ count: 1, candidates: [{ id: id("a", 1) }] });
    });

    it("give every task's id, and no number where a title could have forged it", () => {
      const numbered = [1, 2, 3].map((number) => ({ id: id("b", number), number }));
      expect(parse("tasks.few").candidates).toEqual([...numbered, { id: id("b", 4) }]);
      expect(parse("tasks.130.uncapped").candidates).toHaveLength(130);
      expect(parse("tasks.oddtitles")).toEqual({
        count: 5,
        candidates: [1, 77, 2, 3, 78, 4, 5].map((n) => ({ id: id("b", n) })),
      });
      for (const form of ["tagobjects", "tagstrings"])
        expect(parse(`task.get.${form}`).tags).toEqual(["Ready"]);
    });

    it("give each comment's text, author and time", () => {
      for (const name of ["comments.three", "comments.imitation.control"]) {
        const { comments } = recording.calls.find((call) => call.case === name);
        expect(parse(name)).toEqual(
          comments.map(({ id, user_name = "Unknown", content, created_at }) => ({
            id,
            user_name,
            content,
            created_at: `${created_at.slice(0, 19)}.000Z`,
          })),
        );
      }
    });

    it("give the ids of what was written and attached", () => {
      expect(["task.create.status", "comment.create", "attach.upload"].map(parse)).toEqual([
        id("b", 103),
        id("e", 101),
        id("9", 101),
      ]);
      expect(parse("attach.list")).toEqual([id("9", 101), id("9", 102)]);
      expect(parse("attach.get")).toMatchObject({ filename: PLAN, attachedTo: `task (${id("b", 1)})` });
    });

    it("answer calls whose arguments fit the recorded input schemas", async () => {
      const usual = {
        list_tasks: "tasks.130.capped",
        list_attachments: "attach.list",
      };
      const called = new Set();
      const api = mcpApi(
        {
          async call(tool, args) {
            const { inputSchema } = recording.tools.find(({ name }) => name === tool);
            z.fromJSONSchema(inputSchema).parse(JSON.parse(JSON.stringify(args)));
            called.add(tool);
            const call = recording.calls.find((one) =>
              usual[tool] ? one.case === usual[tool] : one.name === tool,
            );
            return call.result.content[0].text;
          },
        },
        () => {},
      );
      const [project, task, column_id, tag] = [..."abcd"].map((letter) => id(letter, 1));
      await api.projects();
      await api.columns(project);
      await api.createColumn(project, { name: "Analyse", position: 1, default_status: "analyse" });
      await api.tags(project);
      await api.createTag(project, "Ready");
      await api.tasks({ projectId: project });
      await api.createTask({ title: "T", description: "", project_id: project, column_id, priority: "high" });
      await api.updateTask(task, { title: "T", description: "", column_id, status: "analyse" });
      await api.taskTags(project, task);
      await api.addTag(project, task, tag);
      await api.removeTag(project, task, tag);
      await api.addComment(task, "hello");
      await api.comments(task);
      await api.attachments(task, PLAN);
      await api.upload(task, { filename: PLAN, content: "x", description: "y" });
      await api.deleteAttachment(id("9", 1));
      usual.list_tasks = "tasks.envelope";
      await expect(api.tasks({ projectId: project })).rejects.toThrow("although the project has some");
      expect(called.size).toBe(20);
    });
  },
);
