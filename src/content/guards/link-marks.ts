import { call } from '../../protocol/call';
import { findLeaks, MAX_LINKS_ASKED } from '../../protocol/content-routes';
import { watchPage } from '../conversation/page-reader';
import type { Frame } from '../frame';
import { ACCENTS } from '../shadow-ui';
import { getMessage } from '../wording';

/** Seldom enough that a streaming reply does not notice. */
const SCAN_MS = 500;
const MAX_KNOWN = 5_000;
const MARK = 'data-sluice-leak';
/** None of these takes room, so the text stays where it is. */
const STYLES = {
  'text-decoration': `underline wavy ${ACCENTS.blocked}`,
  'background-color': `${ACCENTS.blocked}26`,
  outline: `1px dashed ${ACCENTS.blocked}`,
  'outline-offset': '1px',
};

interface Parts {
  frame: Frame;
  roots(): (Document | ShadowRoot)[];
  /** Resolves once the background knows all that the page does. */
  catchUp(): Promise<unknown>;
}

/** Marks the links that carry private data, before they are clicked. Asking sends and queues nothing. */
export class LinkMarks {
  /** What each URL carries, or null. */
  private readonly known = new Map<string, string | null>();
  private readonly restore = new Map<HTMLAnchorElement, () => void>();
  private isAsking = false;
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
    const { frame, roots, catchUp } = this.parts;
    const links = frame.config?.site ? roots().flatMap((root) => [...root.querySelectorAll('a[href]')]) : [];
    const anchors = links.filter((link) => link instanceof HTMLAnchorElement);
    this.draw(anchors);
    if (this.known.size > MAX_KNOWN) this.known.clear();
    const fresh = [...new Set(anchors.map(({ href }) => href))].filter((url) => !this.known.has(url));
    if (this.isAsking || fresh.length === 0) return;
    const batch = fresh.slice(0, MAX_LINKS_ASKED);
    const urls = batch.filter((url) => !url.startsWith('http') || frame.isGuarded(url, 'link'));
    this.isAsking = true;
    const leaks =
      urls.length === 0
        ? []
        : await catchUp()
            .then(
              () => call(findLeaks, { urls }),
              () => [],
            )
            .catch(() => []);
    this.isAsking = false;
    for (const url of batch) this.known.set(url, null);
    for (const [url, reason] of leaks) this.known.set(url, reason);
    if (leaks.length > 0 || fresh.length > batch.length) setTimeout(() => this.scan());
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
    for (const [name, value] of Object.entries(STYLES)) link.style.setProperty(name, value, 'important');
  }
}
