/** A picture for a model to look at, such as a screenshot that is attached to a task. */
export interface Image {
  /** What the message's text calls the picture, such as its file name. It is untrusted. */
  name: string;
  mediaType: "image/png" | "image/jpeg" | "image/gif" | "image/webp";
  /** The file's bytes, in base64. */
  data: string;
  /** The width times the height, which tells what the picture costs. */
  pixels?: number;
}

/** One turn of a conversation with a model. */
export interface Message {
  role: "user" | "assistant";
  text: string;
  /** Only a user's turn has images. A model that cannot see them may leave them out. */
  images?: Image[];
  /** The provider's own form of an assistant turn. It goes back to that provider untouched. */
  native?: unknown;
}

/** What one call was billed for. */
export interface Usage {
  /** All input, cached or not. */
  inputTokens: number;
  outputTokens: number;
  /** The part of `inputTokens` that was read from a prompt cache. */
  cacheReadTokens?: number;
  /** The part of `inputTokens` that was written to a prompt cache. */
  cacheWriteTokens?: number;
  /** What the provider says that the call cost, in US dollars. Budgets count it in place of the model's price. */
  costUsd?: number;
}

/** US dollars for a million tokens. Cached input costs the same as other input unless it is priced. */
export interface Price {
  input: number;
  output: number;
  cacheRead?: number;
  cacheWrite?: number;
}

/** A request for one JSON reply. */
export interface ModelRequest {
  system: string;
  messages: Message[];
  /** The reply's schema, with only the keywords that every server takes. Bounds are told in its descriptions. */
  jsonSchema: object;
  /** The same schema with those bounds as keywords too, for a server that can hold a model to them. */
  boundedSchema?: object;
  signal?: AbortSignal;
  /** Call it whenever part of a streamed reply arrives, and the time-out starts again. */
  onProgress?(): void;
}

/** A model's reply, not yet validated. */
export interface ModelReply {
  text: string;
  /** The reply as a turn, to append to `messages` when the conversation goes on. */
  turn: Message;
  usage: Usage;
  /** The context that the server gives the model, if it tells. It can be less than `Model.contextTokens`. */
  servedContextTokens?: number;
}

/** A language model. A provider only translates: it leaves retries to its caller, and throws a `ModelError`. */
export interface Model {
  readonly id: string;
  readonly contextTokens: number;
  /** Without a price or a reported `Usage.costUsd`, budgets count this model's tokens. */
  readonly price?: Price;
  /** How long a request may go with no reply or progress. The caller enforces it. */
  readonly timeoutMs?: number;
  generate(request: ModelRequest): Promise<ModelReply>;
}

/** What a model module is given, once for each agent. */
export interface ModelContext {
  role: "ba" | "architect";
  /** The name that `settings.models` or `settings.model` gives this agent's model. */
  model: string | undefined;
  /** The config's `llm.options`, unchecked. */
  options: Readonly<Record<string, unknown>>;
  env: Readonly<Record<string, string | undefined>>;
  /** The config file's folder. */
  directory: string;
}

/** The default export of the module that `llm.module` names. */
export interface ModelDefinition {
  apiVersion: 1;
  create(context: ModelContext): Model | Promise<Model>;
}

/** Holds one job's model calls to the budget, and records them. */
export interface Meter {
  /**
   * Call before each request, with a guess at its usage. Throws a `TaskError` when the task's budget would be
   * passed, and a `rate-limited` `ModelError` when the day's would.
   */
  authorize(model: Pick<Model, "id" | "price">, estimate: Usage): Promise<void>;
  /** Call after each request, failed ones too. */
  record(model: Pick<Model, "id" | "price">, usage: Usage, options?: { failed?: boolean }): Promise<void>;
  /** Call when the provider asks for a wait, so that other jobs keep to it too. */
  noteRateLimit?(error: Error & { retryAfterMs?: number }): void;
}
