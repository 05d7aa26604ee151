import { holdersOf } from './element-urls';

/** Apps replace an element that fails, so the page must not hear of a failure that may yet be undone. */
export class WithheldFailures {
  private readonly failures = new Map<Element, { url: string; timer: ReturnType<typeof setTimeout> }>();

  constructor(private readonly beforeGivingBack: (element: Element) => void) {}

  /** With no verdict within `patienceMs`, the failure was not Sluice's doing. */
  add(element: Element, url: string, patienceMs: number): void {
    this.drop(element);
    this.failures.set(element, { url, timer: setTimeout(() => this.giveBack(element), patienceMs) });
  }

  drop(element: Element): void {
    clearTimeout(this.failures.get(element)?.timer);
    this.failures.delete(element);
  }

  giveBack(element: Element): void {
    const failed = this.failures.get(element)?.url;
    this.drop(element);
    if (failed === undefined || failed !== holdersOf(element)[0]?.url) return;
    this.beforeGivingBack(element);
    element.dispatchEvent(new Event('error'));
  }

  giveBackAll(matches: (url: string) => boolean): void {
    for (const [element, { url }] of this.failures) if (matches(url)) this.giveBack(element);
  }
}
