import type { SelfTest } from '../../protocol/overview';
import type { Interception } from '../floor/floor';
import type { Pause } from '../settings/pause';
import type { TabSites } from '../tabs/tab-sites';
import { tellFrame } from '../tabs/tell-frame';

/** A reserved name, so the probe reaches nobody even if the floor is gone. */
const PROBE_ORIGIN = 'https://sluice-self-test.test';
const PATIENCE_MS = 4_000;

/** Has the page request a harmless address, and waits for the floor to report that it stopped it. */
export class FloorTest {
  private readonly expected = new Map<string, () => void>();

  constructor(private readonly needs: { tabs: TabSites; pause: Pause }) {}

  /** Whether this request was a probe. */
  catches({ request }: Interception): boolean {
    this.expected.get(request.url)?.();
    return this.expected.has(request.url);
  }

  async run(tabId: number): Promise<SelfTest> {
    const found = await this.needs.tabs.ofTab(tabId);
    if (!found) return { passed: false, detail: 'This site is not protected.' };
    if (this.needs.pause.until) return { passed: false, detail: 'Sluice is paused, so nothing is stopped.' };
    const url = `${PROBE_ORIGIN}/${crypto.randomUUID()}`;
    const passed = await new Promise<boolean>((resolve) => {
      this.expected.set(url, () => resolve(true));
      setTimeout(() => {
        resolve(false);
        this.expected.delete(url);
      }, PATIENCE_MS);
      void tellFrame({ tabId, frameId: found.frameId }, 'probe', url);
    });
    const detail = passed
      ? 'The page tried to load a test image from another site, and Sluice stopped it.'
      : "Sluice did not see the test request. The site's own policy may have stopped it first; if not, reload the page and try again.";
    return { passed, detail };
  }
}
