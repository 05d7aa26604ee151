/**
 * Call this from a capturing listener. It runs `listener` after the page's own, unless they have cancelled the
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
