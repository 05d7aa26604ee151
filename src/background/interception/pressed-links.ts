import { RecentMap } from '../../engine/recent-map';
import type { PageRequest } from '../queue/entries';

/** Time to choose from a context menu. */
const PRESS_MS = 120_000;
const MAX_LINKS = 20;

/** The browser opens a link from its context menu with no click, so only the press tells that the person chose it. */
export class PressedLinks {
  private readonly pressed = new RecentMap<string, { tabId: number; at: number }>(MAX_LINKS);

  note({ site, tabId, request }: PageRequest): void {
    if (request.channel === 'link')
      this.pressed.set(`${site.origin} ${request.url}`, { tabId, at: Date.now() });
  }

  /** The tab in which the person has just pressed a link to this URL. */
  tabOf(site: string, url: string): number | undefined {
    const press = this.pressed.get(`${site} ${url}`);
    return press && Date.now() - press.at < PRESS_MS ? press.tabId : undefined;
  }
}
