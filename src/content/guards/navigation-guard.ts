import type { Channel } from '../../engine/request';
import { withoutFragment } from '../../policy/address';
import { INTERCEPTED, ROUTER_LISTENS } from '../../protocol/bridge-messages';
import type { Frame } from '../frame';
import { encodeFields, submitFields } from './form-fields';
import type { LastClick } from './last-click';
import type { Proposals } from './proposals';

const PASS_MS = 5_000;

interface NavigateEvent extends Event {
  destination: { url: string; sameDocument: boolean };
  navigationType: 'push' | 'replace' | 'reload' | 'traverse';
  formData: FormData | null;
  downloadRequest: string | null;
  sourceElement?: Element | null;
}

/** Asks before a script or a refresh leaves the page, so that the chat stays where an error page would be. */
export class NavigationGuard {
  private readonly passes = new Map<string, number>();
  private clicked?: { url: string; at: number };
  /** Of the latest navigation. Its redirects inherit them. */
  private manner = { replaces: false, withoutReferrer: false };
  /** A navigation to the site itself, until the app's router has had its turn. */
  private unannounced?: Event;

  constructor(
    private readonly frame: Frame,
    private readonly proposals: Proposals,
    private readonly lastClick: LastClick,
  ) {
    const { navigation } = window as { navigation?: EventTarget };
    navigation?.addEventListener('navigate', (event) => this.onNavigate(event as NavigateEvent));
    navigation?.addEventListener('navigate', this.announce);
    navigation?.addEventListener(ROUTER_LISTENS, () => {
      navigation.removeEventListener('navigate', this.announce);
      navigation.addEventListener('navigate', this.announce);
    });
    navigation?.addEventListener(INTERCEPTED, () => {
      this.unannounced = undefined;
    });
  }

  /** Lets one navigation to a released URL by. */
  pass(url: string): void {
    this.passes.set(withoutFragment(url), performance.now());
  }

  noteClick(url: string): void {
    this.clicked = { url, at: performance.now() };
  }

  /** Goes to a URL that needs no more asking, in the manner of the navigation that led to it. */
  go(url: string): void {
    const { replaces, withoutReferrer } = this.manner;
    this.pass(url);
    if (withoutReferrer)
      Object.assign(document.createElement('a'), { href: url, rel: 'noreferrer', target: '_self' }).click();
    else if (replaces) location.replace(url);
    else location.assign(url);
  }

  private onNavigate(event: NavigateEvent): void {
    const { destination, navigationType, formData } = event;
    const { url } = destination;
    if (!event.isTrusted || !event.cancelable || destination.sameDocument || navigationType === 'traverse')
      return;
    const withoutReferrer = !!event.sourceElement?.matches(
      '[rel~=noreferrer i], [referrerpolicy=no-referrer i]',
    );
    this.manner = { replaces: navigationType !== 'push', withoutReferrer };
    const passedAt = this.passes.get(withoutFragment(url));
    this.passes.delete(withoutFragment(url));
    if (passedAt !== undefined && performance.now() - passedAt < PASS_MS) return;
    const isTop = window === top;
    if (!this.frame.isProtected) return;
    const guarded = this.frame.isWayOut(url, isTop ? 'navigation' : 'frame');
    if (!guarded && isTop) this.unannounced = event;
    if (!guarded) return;
    event.preventDefault();
    const wasClicked = this.clicked?.url === url && performance.now() - this.clicked.at < 1_000;
    const channel: Channel = formData ? 'form' : wasClicked ? 'link' : isTop ? 'navigation' : 'frame';
    void this.askAndGo(url, channel, formData);
  }

  /** The site's own address may redirect elsewhere, so the background must hear of it before it is requested. */
  private readonly announce = (event: Event): void => {
    if (event !== this.unannounced || event.defaultPrevented) return;
    const { destination, navigationType, formData, downloadRequest } = event as NavigateEvent;
    const { url } = destination;
    if (!url.startsWith('http') || navigationType === 'reload' || formData || downloadRequest !== null)
      return;
    event.preventDefault();
    const channel = this.lastClick.isRecent ? 'link' : 'navigation';
    void this.proposals.ask({ url, channel }, { intent: 'press' }).then(() => this.go(url));
  };

  private async askAndGo(url: string, channel: Channel, fields: FormData | null): Promise<void> {
    const payload = fields && { method: 'POST', body: await encodeFields(fields) };
    if (!(await this.proposals.ask({ url, channel, ...payload }))) return;
    if (!fields) return this.go(url);
    this.pass(url);
    submitFields({ action: url, fields });
  }
}
