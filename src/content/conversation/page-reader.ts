import type { Profile } from '../../policy/settings/profile';

/** Less than the time after which a stopped image is judged. */
const SCAN_MS = 100;

function select(selector: string | undefined): Element[] {
  try {
    return selector ? [...document.querySelectorAll(selector)] : [];
  } catch {
    // A person's profile may hold a selector that this browser rejects.
    return [];
  }
}

/** Calls `listener` when the page has changed, at once and then at most every `ms`. Returns a way to stop. */
export function watchPage(listener: () => void, ms = SCAN_MS): () => void {
  let timer: ReturnType<typeof setTimeout> | undefined;
  let stopped = false;
  // While an answer streams, the observer is mostly off, so that the browser keeps no record of each word.
  const observer = new MutationObserver(() => {
    observer.disconnect();
    timer = setTimeout(resume, ms);
    listener();
  });
  function resume(): void {
    if (!stopped) observer.observe(document, { childList: true, characterData: true, subtree: true });
    listener();
  }
  queueMicrotask(resume);
  return () => {
    stopped = true;
    observer.disconnect();
    clearTimeout(timer);
  };
}

/** Reads turns from the page, by a profile's selectors. Each is returned once, and again if it changes. */
export class PageReader {
  private read = new WeakMap<Element, string>();

  constructor(private readonly profile: Profile) {}

  newUserTurns(): string[] {
    const { user, assistant } = this.profile.selectors;
    const turns = select(user).filter((turn) => this.isNew(turn, turn.textContent));
    const answers = turns.length > 0 ? select(assistant) : [];
    return (
      turns
        // An answer's raw HTML can dress up as a user turn.
        .filter((turn) => !answers.some((answer) => answer.contains(turn)))
        // biome-ignore lint/performance/useDomNodeTextContent: textContent would join the words around a line break.
        .map((turn) => (turn instanceof HTMLElement ? turn.innerText : turn.textContent).trim())
        .filter(Boolean)
    );
  }

  /** The text and the addresses of answers. */
  newAnswers(): string[] {
    return select(this.profile.selectors.assistant).flatMap((answer) => {
      const addresses = [...answer.querySelectorAll('[href], [src]')].map(
        (element) => element.getAttribute('href') ?? element.getAttribute('src'),
      );
      const text = [answer.textContent, ...addresses].join('\n');
      return this.isNew(answer, text) ? [text] : [];
    });
  }

  answerCount(): number {
    return select(this.profile.selectors.assistant).length;
  }

  isInSideChat(field: Element): boolean {
    return select(this.profile.selectors.sideChat).some((panel) => panel.contains(field));
  }

  /** Makes every turn new again. */
  forget(): void {
    this.read = new WeakMap();
  }

  /** `turns` if user turns are found, `empty` for a chat that has not begun, and else `lost`. */
  state(): 'turns' | 'empty' | 'lost' {
    const { selectors, recognise } = this.profile;
    const has = (selector: string | undefined): boolean => select(selector).length > 0;
    if (has(selectors.user)) return 'turns';
    const isApp = has(selectors.composer) || recognise.some((all) => all.every(has));
    return isApp && !has(selectors.assistant) ? 'empty' : 'lost';
  }

  private isNew(element: Element, text: string): boolean {
    const before = this.read.get(element);
    this.read.set(element, text);
    return before !== text;
  }
}
