import type { Outcome } from '../../protocol/frame-messages';
import { wordingOf, wordingWhenOff } from '../wording';
import { hide, unhide } from './hiding';
import { Placeholder } from './placeholder';
import { type Form, type Room, roomOf } from './room';
import { longRuns } from './runs';

interface Cover {
  outcome: Outcome;
  placeholder?: Placeholder;
  /** The largest form that has not been found too large. */
  form?: Form;
  /** The elements that its button is about: itself, or the run that it sums up. */
  standsFor: HTMLElement[];
}

/** Puts placeholders in the place of stopped elements, and keeps them there while the app re-renders. */
export class Covers {
  /** Sluice has been turned off for the site. */
  isOff = false;
  private readonly covers = new Map<HTMLElement, Cover>();
  private readonly moves = new MutationObserver(() => this.sweep());
  // Not at once: a change of size from within this callback is reported to the page as an error.
  private readonly sizes = new ResizeObserver(() => setTimeout(() => this.fit()));
  private layoutDue = false;

  constructor(private readonly onPress: (outcomes: Outcome[]) => void) {}

  /** Hides the element but keeps its place, until its verdict comes. */
  veil(element: HTMLElement): void {
    if (!this.covers.has(element)) hide(element, 'visibility');
  }

  replace(element: HTMLElement, outcome: Outcome): void {
    // A lazy image that is not displayed would never ask for the next address that the app gives it.
    if (element instanceof HTMLImageElement && element.loading === 'lazy') element.loading = 'eager';
    this.covers.set(element, { standsFor: [element], ...this.covers.get(element), outcome });
    this.layOutSoon();
  }

  lift(element: HTMLElement): void {
    const host = this.covers.get(element)?.placeholder?.host;
    if (host) this.sizes.unobserve(host);
    host?.remove();
    unhide(element);
    if (this.covers.delete(element)) this.layOutSoon();
    if (this.covers.size === 0) this.moves.disconnect();
  }

  sweep(): void {
    for (const [element, { placeholder }] of this.covers) {
      if (!element.isConnected) this.lift(element);
      else if (placeholder && placeholder.host.parentNode !== element.parentNode)
        this.place(element, placeholder);
    }
  }

  private layOutSoon(): void {
    if (this.layoutDue) return;
    this.layoutDue = true;
    queueMicrotask(() => {
      this.sweep();
      this.layoutDue = false;
      this.addPlaceholders();
      this.draw();
      this.fit();
    });
  }

  /** All reading is done apart from all writing, or the browser would lay the page out once for each element. */
  private addPlaceholders(): void {
    const added = [...this.covers].filter(([, cover]) => !cover.placeholder);
    const displays = added.map(([element]) => getComputedStyle(element).display);
    for (const [element] of this.covers) hide(element, 'display');
    const rooms = added.map(([element, { outcome }], at) => roomOf(element, displays[at] ?? '', outcome.url));
    for (const [at, [element, cover]] of added.entries()) {
      cover.placeholder = new Placeholder(rooms[at] as Room, () => this.onPress(this.outcomesFor(element)));
      this.place(element, cover.placeholder);
      this.sizes.observe(cover.placeholder.host);
    }
  }

  private draw(): void {
    const isFreeCard = ({ placeholder, form }: Cover): boolean =>
      !this.isOff && placeholder?.room.sized === false && (form ?? placeholder.room.form) === 'card';
    const cards = [...this.covers].filter(([, cover]) => isFreeCard(cover)).map(([element]) => element);
    const runs = longRuns(cards) as HTMLElement[][];
    const summaries = new Map(runs.map((run) => [run[0], run]));
    const summedUp = new Set(runs.flatMap((run) => run.slice(1)));
    for (const [element, cover] of this.covers) {
      const { placeholder, outcome, form } = cover;
      if (!placeholder) continue;
      cover.standsFor = summaries.get(element) ?? [element];
      const wording = this.isOff ? wordingWhenOff(outcome) : wordingOf(this.outcomesFor(element));
      placeholder.host.dataset.sluicePlaceholder = outcome.state;
      placeholder.show(wording, summedUp.has(element) ? 'icon' : (form ?? placeholder.room.form));
    }
  }

  private fit(): void {
    const tooLarge = [...this.covers.values()].flatMap((cover) => {
      const form = cover.placeholder?.smallerForm();
      return form ? [{ cover, form }] : [];
    });
    if (tooLarge.length === 0) return;
    for (const { cover, form } of tooLarge) cover.form = form;
    this.draw();
    this.fit();
  }

  private outcomesFor(element: HTMLElement): Outcome[] {
    return (this.covers.get(element)?.standsFor ?? []).flatMap(
      (each) => this.covers.get(each)?.outcome ?? [],
    );
  }

  private place(element: HTMLElement, { host }: Placeholder): void {
    element.after(host);
    if (element.parentNode) this.moves.observe(element.parentNode, { childList: true });
  }
}
