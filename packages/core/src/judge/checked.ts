/** An agent's result is outside data, whoever wrote the agent, so it is either valid or has faults. */
export type Checked<T> = { value: T; faults?: undefined } | { value?: undefined; faults: string[] };
