/** A map that forgets its oldest keys, so that a run of any length stays the same size. */
export class RecentMap<Value> extends Map<string, Value> {
  constructor(private readonly capacity: number) {
    super();
  }

  override set(key: string, value: Value): this {
    this.delete(key);
    super.set(key, value);
    const [oldest] = this.keys();
    if (this.size > this.capacity && oldest !== undefined) this.delete(oldest);
    return this;
  }
}
