import type { Channel } from '../engine/request';
import { originOf, withoutFragment } from '../policy/address';
import { encodeFields, submitFields } from './form-fields';
import type { Frame } from './frame';
import type { Proposals } from './proposals';

const PASS_MS = 5_000;

interface NavigateEvent extends Event {
  destination: { url: string; sameDocument: boolean };
  navigationType: 'push' | 'replace' | 'reload' | 'traverse';
  formData: FormData | null;
}

/** Whether following this URL hands data to another program, as `mailto:` does. No floor sees that. */
export function opensOtherProgram(url: string): boolean {
  return !/^(https?|blob|data|about|javascript):/.test(url);
}

/** Asks before a script or a refresh leaves the page, so that the chat stays where an error page would be. */
export class NavigationGuard {
  private readonly passes = new Map<string, number>();
  private clicked?: { url: string; at: number };

  constructor(
    private readonly frame: Frame,
    private readonly proposals: Proposals,
  ) {
    const { navigation } = window as { navigation?: EventTarget };
    navigation?.addEventListener('navigate', (event) => this.onNavigate(event as NavigateEvent));
  }

  /** Lets one navigation to a released URL by. */
  pass(url: string): void {
    this.passes.set(withoutFragment(url), performance.now());
  }

  noteClick(url: string): void {
    this.clicked = { url, at: performance.now() };
  }

  private onNavigate(event: NavigateEvent): void {
    const { destination, navigationType, formData } = event;
    const { url } = destination;
    if (!event.isTrusted || !event.cancelable || destination.sameDocument || navigationType === 'traverse')
      return;
    const passedAt = this.passes.get(withoutFragment(url));
    this.passes.delete(withoutFragment(url));
    if (passedAt !== undefined && performance.now() - passedAt < PASS_MS) return;
    const isTop = window === top;
    const guarded = originOf(url)
      ? this.frame.isGuarded(url, isTop ? 'navigation' : 'frame')
      : opensOtherProgram(url);
    if (!guarded || !this.frame.isProtected) return;
    event.preventDefault();
    const wasClicked = this.clicked?.url === url && performance.now() - this.clicked.at < 1_000;
    const channel: Channel = formData ? 'form' : wasClicked ? 'link' : isTop ? 'navigation' : 'frame';
    void this.askAndGo(url, channel, formData, navigationType);
  }

  private async askAndGo(
    url: string,
    channel: Channel,
    fields: FormData | null,
    type: string,
  ): Promise<void> {
    const payload = fields && { method: 'POST', body: await encodeFields(fields) };
    if (!(await this.proposals.ask({ url, channel, ...payload }))) return;
    this.pass(url);
    if (fields) submitFields({ action: url, fields });
    else if (type === 'push') location.assign(url);
    else location.replace(url);
  }
}
