type Listener<Type extends keyof WindowEventMap> = (event: WindowEventMap[Type]) => void;

/** Hears these events before the page does. */
export function beforePage<Type extends keyof WindowEventMap>(types: Type[], listener: Listener<Type>): void {
  for (const type of types) addEventListener(type, listener, true);
}

/** The same for what the person does, and not for what a script dispatches. */
export function onRealInput<Type extends keyof WindowEventMap>(
  types: Type[],
  listener: Listener<Type>,
): void {
  beforePage(types, (event) => event.isTrusted && listener(event));
}

/**
 * Call this from `beforePage`. It runs `listener` after the page's own listeners, unless they have cancelled the
 * event. If they stop its propagation it never runs, and the floor takes over.
 */
export function afterPage(event: Event, listener: () => void): void {
  const last = event.composedPath().at(-1);
  const once = (later: Event): void => {
    if (later === event && !event.defaultPrevented) listener();
  };
  last?.addEventListener(event.type, once);
  setTimeout(() => last?.removeEventListener(event.type, once));
}
