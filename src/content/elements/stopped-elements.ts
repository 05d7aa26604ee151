import type { Channel } from '../../engine/request';
import { withoutFragment } from '../../policy/address';
import { call } from '../../protocol/call';
import { review } from '../../protocol/content-routes';
import type { Outcome } from '../../protocol/frame-messages';
import type { Frame } from '../frame';
import { Covers } from './covers';
import { findHolders, type Holder, holdersOf } from './element-urls';
import { createPlaceholder } from './placeholder';
import { retry, retryStyles, wasRetried } from './retry';
import { ShadowRoots } from './shadow-roots';

/** How long a failure is kept from the page while it may be Sluice's doing. */
const VERDICT_MS = 4_000;
/** After a release, only a redirect can still be stopped. */
const HOP_MS = 800;
const MAX_KNOWN = 1_000;
const WITH_PLACEHOLDER = ['img', 'video', 'audio', 'iframe', 'object', 'embed'];

function isOut({ state }: Outcome): boolean {
  return state === 'released' || state === 'passed';
}

/** The same URL may be reported on one channel and forbidden by the page's CSP on another. */
function isAbout(outcome: Outcome, holder: Holder): boolean {
  return outcome.channel === holder.channel;
}

/** Shows what became of the elements whose requests the floor stopped, and loads them once they are released. */
export class StoppedElements {
  private readonly covers = new Covers();
  private readonly roots = new ShadowRoots((root) => this.listen(root));
  private readonly known = new Map<string, Outcome>();
  /** Failures that the page has not heard of. */
  private readonly withheld = new Map<Element, { url: string; timer: ReturnType<typeof setTimeout> }>();
  private readonly shown = new WeakMap<Element, string>();
  private readonly watchers = new Map<string, Set<(outcome: Outcome) => void>>();

  constructor(private readonly frame: Frame) {
    this.listen(window);
    document.addEventListener('load', this.onLoad, true);
    addEventListener('securitypolicyviolation', ({ blockedURI, isTrusted, disposition }) => {
      if (!isTrusted || disposition !== 'enforce') return;
      setTimeout(() => this.giveBackAll((url) => url.startsWith(blockedURI)));
    });
    frame.onConfig(({ site }) => {
      if (site) return;
      this.covers.liftAll();
      this.giveBackAll(() => true);
    });
  }

  locate(urls: readonly string[]): [string, Channel][] {
    const found = this.find(new Set(urls.map(withoutFragment)));
    return [...found].flatMap(([url, [holder]]) =>
      holder ? [[url, holder.channel] as [string, Channel]] : [],
    );
  }

  apply(outcomes: readonly Outcome[]): void {
    const byUrl = new Map(
      outcomes.map((outcome) => [withoutFragment(outcome.firstUrl ?? outcome.url), outcome]),
    );
    const found = this.find(new Set(byUrl.keys()));
    for (const [url, outcome] of byUrl) {
      this.remember(url, outcome);
      for (const watcher of this.watchers.get(url) ?? []) watcher(outcome);
      const holders = (found.get(url) ?? []).filter((holder) => isAbout(outcome, holder));
      for (const holder of holders) this.show(holder, outcome);
      const inStyles = ['image', 'font', 'style'].includes(outcome.channel) && holders.length === 0;
      if (outcome.state === 'released' && inStyles) retryStyles(this.roots.all(), url);
    }
    this.covers.sweep();
  }

  /** For an image outside the document. Resolves with the URL to load, or undefined if it has failed for good. */
  awaitRelease(address: string): Promise<string | undefined> {
    const url = withoutFragment(address);
    const watchers = this.watchers.get(url) ?? new Set();
    this.watchers.set(url, watchers);
    return new Promise((resolve) => {
      const finish = (result?: string): void => {
        watchers.delete(watcher);
        if (watchers.size === 0) this.watchers.delete(url);
        resolve(result);
      };
      const known = this.known.get(url);
      const timer = setTimeout(finish, !known ? VERDICT_MS : HOP_MS);
      const watcher = (outcome: Outcome): void => {
        clearTimeout(timer);
        finish(outcome.state === 'released' ? outcome.url : undefined);
      };
      watchers.add(watcher);
    });
  }

  private listen(target: Window | ShadowRoot): void {
    target.addEventListener('error', this.onError, true);
    if (target instanceof ShadowRoot) target.addEventListener('load', this.onLoad, true);
  }

  private find(urls: ReadonlySet<string>): Map<string, Holder[]> {
    const found = findHolders(this.roots.all(), urls);
    return found.size < urls.size && this.roots.search() ? findHolders(this.roots.all(), urls) : found;
  }

  private remember(url: string, outcome: Outcome): void {
    this.known.delete(url);
    this.known.set(url, outcome);
    if (this.known.size > MAX_KNOWN) this.known.delete(this.known.keys().next().value ?? '');
  }

  /** Apps replace an image that fails, so the page must not hear of a failure that may yet be undone. */
  private readonly onError = (event: Event): void => {
    const { target } = event;
    if (!event.isTrusted || !(target instanceof Element)) return;
    const [holder] = holdersOf(target);
    if (!holder || holder.attribute === 'poster' || !this.frame.isGuarded(holder.url, holder.channel)) return;
    event.stopImmediatePropagation();
    const known = this.known.get(holder.url);
    const outcome = known && isAbout(known, holder) ? known : undefined;
    this.stopWithholding(target);
    const patience = wasRetried(holder) || outcome?.state === 'passed' ? HOP_MS : VERDICT_MS;
    this.withheld.set(target, { url: holder.url, timer: setTimeout(() => this.giveBack(target), patience) });
    if (target instanceof HTMLImageElement) this.covers.veil(target);
    // The browser may request an image before its element exists, and so before it could be retried.
    const missedRelease = outcome?.state === 'released' && !wasRetried(holder);
    if (outcome && (missedRelease || !isOut(outcome))) this.show(holder, outcome);
  };

  private readonly onLoad = ({ target }: Event): void => {
    if (!(target instanceof HTMLImageElement)) return;
    this.stopWithholding(target);
    this.uncover(target);
  };

  private show(holder: Holder, outcome: Outcome): void {
    const { element } = holder;
    if (element instanceof HTMLImageElement && element.complete && element.naturalWidth > 0) return;
    const visible = element.localName === 'source' ? element.parentElement : element;
    const coverable =
      visible instanceof HTMLElement &&
      WITH_PLACEHOLDER.includes(visible.localName) &&
      holder.attribute !== 'poster';
    if (isOut(outcome)) {
      if (coverable) this.uncover(visible);
      if (outcome.state === 'passed') return;
      this.stopWithholding(element);
      retry(holder, outcome.firstUrl && outcome.url);
    } else if (coverable) {
      this.stopWithholding(element);
      const look = JSON.stringify([outcome.state, outcome.key, outcome.host, outcome.basis, outcome.reason]);
      if (this.shown.get(visible) === look && visible.style.display === 'none') return;
      this.shown.set(visible, look);
      this.covers.replace(
        visible,
        createPlaceholder(outcome, () => void this.review(holder, outcome)),
      );
    } else this.giveBack(element);
  }

  private async review(holder: Holder, { key }: Outcome): Promise<void> {
    const opened = await call(review, { key: key ?? '', byPerson: true }).catch(() => true);
    // The item has gone, as after Back. Asking again makes a new one.
    if (!opened) retry(holder);
  }

  private uncover(element: HTMLElement): void {
    this.shown.delete(element);
    this.covers.lift(element);
  }

  private stopWithholding(element: Element): void {
    clearTimeout(this.withheld.get(element)?.timer);
    this.withheld.delete(element);
  }

  private giveBack(element: Element): void {
    const failed = this.withheld.get(element)?.url;
    this.stopWithholding(element);
    if (failed === undefined || failed !== holdersOf(element)[0]?.url) return;
    if (element instanceof HTMLElement) this.uncover(element);
    element.dispatchEvent(new Event('error'));
  }

  private giveBackAll(matches: (url: string) => boolean): void {
    for (const [element, { url }] of this.withheld) if (matches(url)) this.giveBack(element);
  }
}
