const GUARD_MS = 500;

/** Where a button is on the screen and in its document, and how long that document is. */
interface Place {
  x: number;
  onScreen: number;
  inDocument: number;
  documentHeight: number;
}

function placeOf(button: Element): Place {
  const { x, y } = button.getBoundingClientRect();
  return { x, onScreen: y, inDocument: y + scrollY, documentHeight: document.documentElement.scrollHeight };
}

/** Scrolling is the person's own doing, unless a change in the document's length brought it about. */
function hasMoved(before: Place, after: Place): boolean {
  const differs = (key: keyof Place): boolean => Math.abs(before[key] - after[key]) > 2;
  return differs('x') || differs('inDocument') || (differs('documentHeight') && differs('onScreen'));
}

/**
 * Reports whether a button that lets data out may be pressed: only when the document has had the focus, and the
 * button has stood still, for half a second. Otherwise a page could time a prompt to catch a click or a key that
 * was meant for something else. Returns a function that stops watching.
 */
export function guardButton(button: Element, report: (ready: boolean) => void): () => void {
  let timer: ReturnType<typeof setTimeout> | undefined;
  let place = placeOf(button);
  const attended = (): boolean => document.hasFocus() && !document.hidden;
  const restart = (): void => {
    clearTimeout(timer);
    report(false);
    timer = setTimeout(settle, GUARD_MS);
  };
  const settle = (): void => report(attended());
  const measure = (): void => {
    const before = place;
    place = placeOf(button);
    if (hasMoved(before, place)) restart();
  };
  // Someone who is still writing a message has not seen the prompt yet.
  const onKey = (event: KeyboardEvent): void => {
    if (/^\S$/u.test(event.key) && !event.ctrlKey && !event.metaKey) restart();
  };

  const watching = new AbortController();
  const { signal } = watching;
  window.addEventListener('focus', restart, { signal });
  window.addEventListener('blur', restart, { signal });
  window.addEventListener('resize', measure, { signal });
  window.addEventListener('keydown', onKey, { signal });
  document.addEventListener('visibilitychange', restart, { signal });
  const changes = new MutationObserver(measure);
  changes.observe(document.body, {
    subtree: true,
    childList: true,
    characterData: true,
    attributeFilter: ['open'],
  });
  restart();
  return () => {
    clearTimeout(timer);
    watching.abort();
    changes.disconnect();
  };
}
