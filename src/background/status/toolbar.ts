import browser from 'webextension-polyfill';
import { originOf } from '../../policy/address';
import type { PendingQueue } from '../approvals/pending-queue';
import type { Pause } from '../settings/pause';
import type { SettingsStore } from '../settings/settings-store';
import type { TabSites } from '../tabs/tab-sites';
import { throttle } from '../throttle';
import type { Problems } from './problems';
import type { Status } from './status';

interface Needs {
  settings: SettingsStore;
  queue: PendingQueue;
  problems: Problems;
  pause: Pause;
  tabs: TabSites;
  status: Status;
  ready(): Promise<unknown>;
}

const COLOURS = { ask: '#7a4e00', block: '#a8241c' };

function icon(prefix: string): Record<number, string> {
  return { 16: `/icon/${prefix}16.png`, 32: `/icon/${prefix}32.png` };
}

/** The icon says whether this tab is protected, and the badge counts what waits on all sites. */
export class Toolbar {
  readonly update = throttle(() => this.draw(), 100);
  private drawn = { badge: '', icons: '' };

  constructor(private readonly needs: Needs) {
    // The browser resets a tab's icon when the tab navigates.
    browser.webNavigation.onCommitted.addListener(async ({ tabId, url }) => {
      await needs.ready();
      if (needs.settings.site(originOf(url))) await this.drawTab(tabId);
    });
  }

  private trouble(): string | undefined {
    const [problem] = this.needs.problems.list();
    return (
      problem?.detail ?? (this.needs.pause.until ? browser.i18n.getMessage('toolbar_paused') : undefined)
    );
  }

  private async draw(): Promise<void> {
    const { queue, status, settings, problems } = this.needs;
    const verdicts = [...queue.items(), ...status.alerts()].map((each) => each.verdict);
    const count = verdicts.length > 99 ? '99+' : String(verdicts.length || '');
    const failing = problems.list().length > 0;
    const text = failing ? '!' : count;
    const color = COLOURS[failing || verdicts.includes('block') ? 'block' : 'ask'];
    if (this.drawn.badge !== text + color) {
      this.drawn.badge = text + color;
      await Promise.all([
        browser.action.setBadgeText({ text }),
        browser.action.setBadgeBackgroundColor({ color }),
      ]);
    }
    const trouble = this.trouble();
    const icons = JSON.stringify([trouble, settings.effective.sites.map((site) => site.origin)]);
    if (this.drawn.icons === icons) return;
    this.drawn.icons = icons;
    await browser.action.setIcon({ path: icon(trouble ? 'warning-' : 'idle-') });
    await browser.action.setTitle({ title: trouble ? `Sluice: ${trouble}` : 'Sluice' });
    await Promise.all((await browser.tabs.query({})).map(({ id = -1 }) => this.drawTab(id)));
  }

  private async drawTab(tabId: number): Promise<void> {
    const prefix = this.trouble() ? 'warning-' : (await this.needs.tabs.ofTab(tabId)) ? '' : 'idle-';
    // The tab may have closed.
    await browser.action.setIcon({ tabId, path: icon(prefix) }).catch(() => undefined);
  }
}
