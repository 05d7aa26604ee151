import { RecentMap } from '../../engine/recent-map';

const WINDOW_MS = 10_000;
const MAX_RELOADS = 6;

/** Keeps a frame from loading again and again, as it would for a script that another extension blocks. */
export class ReloadLimit {
  private readonly reloads = new RecentMap<string, { urls: readonly string[]; at: number }[]>(100);

  /** A frame may reload a few times in a row, each time for a URL that is new. */
  permits(frame: string, urls: readonly string[], now = Date.now()): boolean {
    const earlier = this.reloads.get(frame) ?? [];
    const inARow = now - (earlier.at(-1)?.at ?? 0) < WINDOW_MS ? earlier : [];
    const isNew = (url: string): boolean => !inARow.some((reload) => reload.urls.includes(url));
    if (inARow.length >= MAX_RELOADS || !urls.some(isNew)) return false;
    this.reloads.set(frame, [...inARow, { urls, at: now }]);
    return true;
  }
}
