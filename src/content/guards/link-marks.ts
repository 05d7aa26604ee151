import { call } from '../../protocol/call';
import { findLeaks, MAX_LINKS_ASKED } from '../../protocol/content-routes';
import { watchPage } from '../conversation/page-reader';
import type { Frame } from '../frame';
import { ACCENTS } from '../shadow-ui';
import { getMessage } from '../wording';

/** Seldom enough that a streaming reply does not notice. */
const SCAN_MS = 500;
const MARK = 'data-sluice-leak';
/** None of these takes room, so the text stays where it is. */
const OUTLINE = { outline: `1px dashed ${ACCENTS.blocked}`, 'outline-offset': '1px' };
const ON_TEXT = {
  'text-decoration': `underline wavy ${ACCENTS.blocked}`,
  'background-color': `${ACCENTS.blocked}26`,
};

interface Parts {
  frame: Frame;
  roots(): (Document | ShadowRoot)[];
  /** Resolves once the background knows all that the page does. */
  catchUp(): Promise<unknown>;
}

/** Marks the links that carry private data, before they are clicked. Asking sends and queues nothing. */
export class LinkMarks {
  /** What each URL in the page carries, or null. */
  private readonly known = new Map<string, string | null>();
  private readonly restore = new Map<HTMLAnchorElement, () => void>();
  private isAsking = false;
  private nextScan?: ReturnType<typeof setTimeout>;
  private stop?: () => void;

  constructor(private readonly parts: Parts) {
    parts.frame.onConfig(({ site }) => {
      this.stop?.();
      this.stop = site && watchPage(() => this.scan(), SCAN_MS);
      this.forget();
    });
  }

  /** For when a verdict may have changed. */
  forget(): void {
    this.known.clear();
    void this.scan();
  }

  private async scan(): Promise<void> {
    const { frame, roots } = this.parts;
    const links = frame.config?.site ? roots().flatMap((root) => [...root.querySelectorAll('a[href]')]) : [];
    const anchors = links.filter((link) => link instanceof HTMLAnchorElement);
    this.draw(anchors);
    const present = new Set(anchors.map(({ href }) => href));
    for (const url of this.known.keys()) if (!present.has(url)) this.known.delete(url);
    const batch = [...present].filter((url) => !this.known.has(url)).slice(0, MAX_LINKS_ASKED);
    if (this.isAsking || batch.length === 0) return;
    const urls = batch.filter((url) => !url.startsWith('http') || frame.isGuarded(url, 'link'));
    this.isAsking = true;
    const leaks = await this.leaksAmong(urls).catch(() => []);
    this.isAsking = false;
    for (const url of batch) this.known.set(url, null);
    for (const [url, reason] of leaks) this.known.set(url, reason);
    // More links may have come meanwhile. One that is still streaming must not be asked about with each piece.
    const isUrgent = leaks.length > 0 || batch.length === MAX_LINKS_ASKED;
    clearTimeout(this.nextScan);
    this.nextScan = setTimeout(() => this.scan(), isUrgent ? 0 : SCAN_MS);
  }

  private async leaksAmong(urls: string[]): Promise<[url: string, reason: string][]> {
    if (urls.length === 0) return [];
    await this.parts.catchUp();
    return call(findLeaks, { urls });
  }

  private draw(anchors: readonly HTMLAnchorElement[]): void {
    const leaking = new Set(anchors.filter(({ href }) => this.known.get(href)));
    for (const [link, restore] of this.restore) {
      // One whose verdict is being asked for again keeps its mark meanwhile.
      if (leaking.has(link) || (anchors.includes(link) && !this.known.has(link.href))) continue;
      restore();
      this.restore.delete(link);
    }
    for (const link of leaking) if (!this.restore.has(link)) this.mark(link);
  }

  private mark(link: HTMLAnchorElement): void {
    const { title, ariaDescription } = link;
    const { cssText } = link.style;
    this.restore.set(link, () => {
      Object.assign(link, { title, ariaDescription }).style.cssText = cssText;
      link.removeAttribute(MARK);
    });
    link.title = link.ariaDescription = getMessage('link_leaks', this.known.get(link.href) ?? '');
    link.setAttribute(MARK, '');
    // A link around a picture would strike through its placeholder.
    const styles = link.textContent.trim() ? { ...OUTLINE, ...ON_TEXT } : OUTLINE;
    for (const [name, value] of Object.entries(styles)) link.style.setProperty(name, value, 'important');
  }
}
