import type { VNode } from "preact";
import type { Tone } from "../states.js";

export interface Bar {
  label: string;
  value: number;
  /** The value in words, if it is not a count. */
  text?: string;
  tone: Tone;
  link?: string;
}

/** Bars on one scale, each with its value beside it, so that nothing is told by colour or length alone. */
export function Bars({ title, bars }: { title: string; bars: Bar[] }): VNode {
  const largest = Math.max(...bars.map(({ value }) => value)) || 1;
  return (
    <section class="panel padded" aria-label={title}>
      <h2>{title}</h2>
      <table class="bars">
        <tbody>
          {bars.map(({ label, value, text = value.toLocaleString("en"), tone, link }) => (
            <tr key={label} data-tone={tone}>
              <th scope="row">{link ? <a href={link}>{label}</a> : label}</th>
              <td>
                <span class="bar" style={{ width: `${(100 * value) / largest}%` }} />
              </td>
              <td>{text}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}
