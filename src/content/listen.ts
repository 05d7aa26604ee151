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
 * Call this from `beforePage`. It runs `listener` after the page's own listeners, wherever the event stops bubbling,
 * unless they have cancelled it. After `stopImmediatePropagation` it never runs, and only the floor is left.
 */
export function afterPage(event: Event, listener: () => void): void {
  const path = event.composedPath();
  const ifLast = (later: Event): void => {
    const isLast = later.cancelBubble || later.currentTarget === path.at(-1);
    if (later === event && isLast && !event.defaultPrevented) listener();
  };
  // A form's field can hide the form's own method.
  const { addEventListener: add, removeEventListener: remove } = EventTarget.prototype;
  for (const target of path) add.call(target, event.type, ifLast);
  setTimeout(() => {
    for (const target of path) remove.call(target, event.type, ifLast);
  });
}
