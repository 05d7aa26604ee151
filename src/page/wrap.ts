// Built-ins are replaced by proxies, which keep their name, their length and the look of native code.

type Class = abstract new (...args: never[]) => object;

/** Has `handler` run in place of a method. It is given the method that would have run. */
export function wrapMethod<Owner, Name extends keyof Owner, Self, Args extends unknown[]>(
  owner: Owner,
  name: Name,
  handler: (original: Owner[Name] & object, self: Self, args: Args) => unknown,
): void {
  // An inherited method is looked up at each call, since frameworks replace `addEventListener` where it is defined.
  const parent = Object.hasOwn(owner as object, name) ? undefined : Object.getPrototypeOf(owner);
  owner[name] = new Proxy(owner[name] as Owner[Name] & object, {
    apply: (original, self, args: Args) => handler(parent?.[name] ?? original, self, args),
  });
}

/** Has `handler` run in place of a global constructor, and `get` in place of reading its properties. */
export function wrapConstructor<Name extends keyof typeof globalThis, Args extends unknown[]>(
  name: Name,
  handler: (original: (typeof globalThis)[Name], args: Args, newTarget: Class) => object,
  get?: ProxyHandler<Class>['get'],
): void {
  const wrapped = new Proxy(globalThis[name], { construct: handler, get });
  wrapped.prototype.constructor = wrapped;
  Object.assign(globalThis, { [name]: wrapped });
}
