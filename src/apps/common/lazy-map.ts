/** A map that makes a key's value when it is first asked for. */
export class LazyMap<Key, Value> extends Map<Key, Value> {
  constructor(private readonly make: (key: Key) => Value) {
    super();
  }

  of(key: Key): Value {
    if (!this.has(key)) this.set(key, this.make(key));
    return this.get(key) as Value;
  }
}
