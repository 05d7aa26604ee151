import { RecentMap } from '../../engine/recent-map';
import type { Channel } from '../../engine/request';
import { withoutFragment } from '../../policy/address';
import { IMAGE_FAILED, IMAGE_HELD, IMAGE_REFUSED } from '../../protocol/bridge-messages';
import type { Outcome } from '../../protocol/frame-messages';
import type { Frame } from '../frame';
import type { Notices } from '../notices/notices';
import { Covers } from './covers';
import { findHolders, type Holder, holdersOf } from './element-urls';
import { MissingParts } from './missing-parts';
import { canReload, reloadFramesAt } from './reload-frame';
import { Reloader } from './reloader';
import { retry, retryStyles, wasRetried } from './retry';
import { recheckOutcomes, reviewOutcomes } from './review';
import { ShadowRoots } from './shadow-roots';
import { StyleSheets } from './style-sheets';
import { WithheldFailures } from './withheld-failures';

/** How long a failure is kept from the page while it may be Sluice's doing. */
const VERDICT_MS = 4_000;
/** After a release, only a redirect can still be stopped. */
const HOP_MS = 800;
const MAX_KNOWN = 1_000;
const MAX_DETACHED = 200;
const WITH_PLACEHOLDER = ['img', 'video', 'audio', 'iframe', 'object', 'embed'];
const BY_SCRIPT: readonly Channel[] = ['fetch', 'websocket', 'beacon'];

function isOut({ state }: Outcome): boolean {
  return state === 'released' || state === 'passed';
}

/** The same URL may be reported on one channel and forbidden by the page's CSP on another. */
function isAbout(outcome: Outcome, holder: Holder): boolean {
  return outcome.channel === holder.channel;
}

/** The URL that the page asked for. */
function askedUrl({ url, firstUrl }: Outcome): string {
  return withoutFragment(firstUrl ?? url);
}

/** Shows what became of the elements whose requests the floor stopped, and loads them once they are released. */
export class StoppedElements {
  readonly sheets: StyleSheets;
  private readonly missing: MissingParts;
  private readonly covers = new Covers((outcomes) => this.onPress(outcomes));
  readonly roots = new ShadowRoots((root) => this.listen(root));
  private readonly withheld = new WithheldFailures((element) => this.uncover(element));
  private readonly reloader = new Reloader();
  private readonly known = new RecentMap<string, Outcome>(MAX_KNOWN);
  /** Failed images outside the document, such as those that an app preloads. */
  private readonly detached = new RecentMap<Element, true>(MAX_DETACHED);

  constructor(
    private readonly frame: Frame,
    notices: Notices,
  ) {
    this.missing = new MissingParts(notices, (outcomes) => this.onPress(outcomes));
    this.sheets = new StyleSheets(frame, (url) => this.isStopped(url));
    this.listen(window);
    document.addEventListener('load', this.onLoad, true);
    addEventListener(IMAGE_FAILED, this.onAwaitedImage);
    addEventListener('securitypolicyviolation', ({ blockedURI, isTrusted, disposition }) => {
      if (!isTrusted || disposition !== 'enforce') return;
      setTimeout(() => this.withheld.giveBackAll((url) => url.startsWith(blockedURI)));
    });
    // The page's items left the queue when the tab left the page.
    addEventListener('pageshow', ({ persisted }) => persisted && this.recheck(() => true));
    frame.onConfig(({ site }) => this.setOff(!site));
  }

  locate(urls: readonly string[]): [string, Channel][] {
    const found = this.find(new Set(urls.map(withoutFragment)));
    return [...found].flatMap(([url, holders]) => {
      const holder = holders.find(({ element }) => element.isConnected);
      return holder ? [[url, holder.channel] as [string, Channel]] : [];
    });
  }

  apply(outcomes: readonly Outcome[]): void {
    const byUrl = new Map(outcomes.map((outcome) => [askedUrl(outcome), outcome]));
    const found = this.find(new Set(byUrl.keys()));
    for (const [url, outcome] of byUrl) {
      this.known.set(url, outcome);
      this.missing.remove(url);
      const holders = (found.get(url) ?? []).filter((holder) => isAbout(outcome, holder));
      for (const holder of holders) this.show(holder, outcome);
      if (holders.length === 0) this.showWithoutElement(url, outcome);
    }
    this.covers.sweep();
  }

  reloadFrames(address: string): Promise<boolean> {
    return reloadFramesAt(this.roots.all(), address);
  }

  /** For a request that a script proposed, and that has failed with no window to say so. */
  showProposal(outcome: Outcome): void {
    if (outcome.state === 'waiting' || outcome.state === 'blocked') this.missing.add(outcome.url, outcome);
    else this.missing.remove(outcome.url);
  }

  /** Brings up to date what the page shows as stopped. */
  async recheck(matches: (outcome: Outcome) => boolean): Promise<void> {
    if (!this.frame.config?.site) return;
    this.apply(await recheckOutcomes(this.stillWanted().filter(matches)));
  }

  private stillWanted(): Outcome[] {
    const stopped = [...this.known.values()].filter(
      (each) => !isOut(each) && !BY_SCRIPT.includes(each.channel),
    );
    if (stopped.length === 0) return [];
    const found = this.find(new Set(stopped.map(askedUrl)));
    const listed = new Set(this.missing.all());
    return stopped.filter((outcome) => found.has(askedUrl(outcome)) || listed.has(outcome));
  }

  /** Once Sluice is off, what it has held loads. A leak waits for one more press, as the person may have forgotten it. */
  private setOff(isOff: boolean): void {
    if (isOff === this.covers.isOff) return;
    this.covers.isOff = isOff;
    if (!isOff) return void this.recheck(() => true);
    const wanted = this.stillWanted();
    this.apply(wanted.map((outcome) => (outcome.reason ? outcome : { ...outcome, state: 'released' })));
    for (const outcome of this.missing.all()) this.missing.remove(askedUrl(outcome));
    this.withheld.giveBackAll(() => true);
  }

  private onPress(outcomes: Outcome[]): void {
    if (this.covers.isOff) this.apply(outcomes.map((outcome) => ({ ...outcome, state: 'released' })));
    else reviewOutcomes(outcomes, (reopened) => this.apply(reopened)).catch(() => undefined);
  }

  private isStopped(url: string): boolean {
    const outcome = this.known.get(url);
    return !!outcome && !isOut(outcome);
  }

  private listen(target: Window | ShadowRoot): void {
    target.addEventListener('error', this.onError, true);
    if (target instanceof ShadowRoot) target.addEventListener('load', this.onLoad, true);
  }

  private find(urls: ReadonlySet<string>): Map<string, Holder[]> {
    const outside = [...this.detached.keys()].filter((element) => !element.isConnected);
    const found = findHolders(this.roots.all(), outside, urls);
    return found.size < urls.size && this.roots.search()
      ? findHolders(this.roots.all(), outside, urls)
      : found;
  }

  private readonly onError = (event: Event): void => {
    const { target } = event;
    if (event.isTrusted && target instanceof Element && this.withhold(target))
      event.stopImmediatePropagation();
  };

  private readonly onAwaitedImage = (event: Event): void => {
    const image = (event as FocusEvent).relatedTarget;
    if (!(image instanceof HTMLImageElement) || !this.withhold(image)) return;
    event.preventDefault();
    if (image.isConnected) return;
    image.addEventListener('load', this.onLoad);
    this.detached.set(image, true);
  };

  /** Takes charge of an element that has failed, if the floor may be the cause. */
  private withhold(element: Element): boolean {
    const [holder] = holdersOf(element);
    if (!holder || holder.attribute === 'poster' || !this.frame.isGuarded(holder.url, holder.channel))
      return false;
    const known = this.known.get(holder.url);
    const outcome = known && isAbout(known, holder) ? known : undefined;
    const patience = wasRetried(holder) || outcome?.state === 'passed' ? HOP_MS : VERDICT_MS;
    this.withheld.add(element, holder.url, patience);
    if (element instanceof HTMLImageElement) this.covers.veil(element);
    // The browser may request an image before its element exists, and so before it could be retried.
    const missedRelease = outcome?.state === 'released' && !wasRetried(holder) && holder.channel !== 'script';
    if (outcome && (missedRelease || !isOut(outcome))) this.show(holder, outcome);
    return true;
  }

  private readonly onLoad = ({ target }: Event): void => {
    if (!(target instanceof HTMLImageElement)) return;
    this.withheld.drop(target);
    this.detached.delete(target);
    this.uncover(target);
  };

  private show(holder: Holder, outcome: Outcome): void {
    const { element, url } = holder;
    const isImage = element instanceof HTMLImageElement;
    if (isImage && element.complete && element.naturalWidth > 0) return;
    const visible = element.localName === 'source' ? element.parentElement : element;
    const coverable =
      visible instanceof HTMLElement &&
      WITH_PLACEHOLDER.includes(visible.localName) &&
      holder.attribute !== 'poster';
    if (isOut(outcome)) {
      if (coverable) this.uncover(visible);
      if (outcome.state === 'released') this.load(holder, outcome);
    } else if (!coverable) {
      this.missing.add(url, outcome);
      this.withheld.giveBack(element);
    } else {
      this.withheld.drop(element);
      if (element.isConnected) {
        this.covers.replace(visible, outcome);
        // The verdict may have come before the element did.
        this.missing.remove(url);
      } else this.showDetached(holder, outcome);
      if (isImage)
        element.dispatchEvent(
          new Event(outcome.state === 'waiting' ? IMAGE_HELD : IMAGE_REFUSED, { composed: true }),
        );
    }
  }

  /** An app may make an image before it puts it into the page, or only preload it. */
  private showDetached(holder: Holder, outcome: Outcome): void {
    this.uncover(holder.element);
    setTimeout(() => {
      if (this.known.get(holder.url) !== outcome) return;
      if (holder.element.isConnected) this.show(holder, outcome);
      else if (this.locate([holder.url]).length === 0) this.missing.add(holder.url, outcome);
    }, HOP_MS);
  }

  private load(holder: Holder, outcome: Outcome): void {
    const { element } = holder;
    const again = (): void => retry(holder, outcome.firstUrl && outcome.url);
    this.withheld.drop(element);
    // Code further down the page may have needed it. A module that has failed stays failed until a reload.
    const hasItsTurn = element instanceof HTMLScriptElement && (!element.async || element.type === 'module');
    if (hasItsTurn) this.reloadFor(outcome, again);
    else again();
  }

  private showWithoutElement(url: string, outcome: Outcome): void {
    const { state, channel } = outcome;
    // In the chat itself, such an image is mostly one that the app has dropped again while the answer streamed.
    const isNeeded = window !== top || channel !== 'image';
    if (!isOut(outcome)) {
      if (isNeeded) this.missing.add(url, outcome);
    } else if (state === 'released' && BY_SCRIPT.includes(channel)) this.missing.add(url, outcome);
    else if (state === 'released') {
      const retried = channel !== 'script' && retryStyles(this.roots.all(), url);
      if (retried || !(isNeeded || outcome.basis === 'person')) return;
      void this.reloadIfNamed(url, outcome);
    }
  }

  /** What a linked sheet or a module names, no element can request again. */
  private async reloadIfNamed(url: string, outcome: Outcome): Promise<void> {
    if (outcome.channel === 'image' && (await this.sheets.naming(url)).length === 0) return;
    this.reloadFor(outcome);
  }

  private reloadFor(outcome: Outcome, secondBest?: () => void): void {
    this.reloader.reloadFor(outcome, () => {
      secondBest?.();
      if (canReload()) this.missing.addLate(outcome);
    });
  }

  private uncover(element: Element): void {
    if (element instanceof HTMLElement) this.covers.lift(element);
  }
}
