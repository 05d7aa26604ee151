/** A map that, when it is full, forgets the entry that was set longest ago. */
export class RecentMap<Key, Value> extends Map<Key, Value> {
  constructor(
    private readonly capacity: number,
    private readonly onForgotten?: (value: Value) => void,
  ) {
    super();
  }

  override set(key: Key, value: Value): this {
    this.delete(key);
    const [oldest] = this.size >= this.capacity ? this : [];
    if (oldest) {
      this.delete(oldest[0]);
      this.onForgotten?.(oldest[1]);
    }
    return super.set(key, value);
  }
}
