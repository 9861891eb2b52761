import type { Priority } from "@joan-agents/core";
import type { VNode } from "preact";
import { PRIORITIES } from "../states.js";

export interface Texts {
  title: string;
  description: string;
}

interface TextProps {
  texts: Texts;
  readOnly: boolean;
  onInput(field: keyof Texts, value: string): void;
}

export function TextFields({ texts, readOnly, onInput }: TextProps): VNode {
  return (
    <>
      <label>
        Title
        <input
          required
          dir="auto"
          readOnly={readOnly}
          value={texts.title}
          onInput={(event) => onInput("title", event.currentTarget.value)}
        />
      </label>
      <label>
        Description
        <textarea
          rows={10}
          dir="auto"
          readOnly={readOnly}
          placeholder="Who needs what, and how will you know that it is done? Markdown works."
          value={texts.description}
          onInput={(event) => onInput("description", event.currentTarget.value)}
        />
      </label>
    </>
  );
}

interface ChoiceProps {
  value: string;
  onChange(value: string): void;
}

export function ColumnChoice({ columns, value, onChange }: ChoiceProps & { columns: string[] }): VNode {
  return (
    <label>
      Column
      <select value={value} onChange={(event) => onChange(event.currentTarget.value)}>
        {[...new Set([...columns, value])].map((name) => (
          <option key={name}>{name}</option>
        ))}
      </select>
    </label>
  );
}

const capitalised = (word: Priority): string => word.charAt(0).toUpperCase() + word.slice(1);

export function PriorityChoice({ value, onChange }: ChoiceProps): VNode {
  return (
    <label>
      Priority
      <select value={value} onChange={(event) => onChange(event.currentTarget.value)}>
        {PRIORITIES.map((priority) => (
          <option key={priority} value={priority}>
            {capitalised(priority)}
          </option>
        ))}
      </select>
    </label>
  );
}
