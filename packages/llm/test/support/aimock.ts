import { LLMock } from "@copilotkit/aimock";
import { onTestFinished } from "vitest";

/** Both providers' APIs as a third party implements them, for one test. `answer` is given the system prompt. */
export async function aimock(answer: (system: string, turns: number) => object) {
  const mock = new LLMock({ port: 0, host: "127.0.0.1" });
  mock.onMessage(/./, ({ messages }) => ({
    content: JSON.stringify(answer(String(messages[0].content), messages.length - 1)),
  }));
  await mock.start();
  onTestFinished(() => mock.stop());
  return mock;
}
