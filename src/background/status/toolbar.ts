import browser from 'webextension-polyfill';
import { originOf } from '../../policy/address';
import { translated } from '../../protocol/phrases';
import type { Problems } from '../problems';
import type { PendingQueue } from '../queue/pending-queue';
import type { Pause } from '../settings/pause';
import type { SettingsStore } from '../settings/settings-store';
import type { TabSites } from '../tabs/tab-sites';
import { throttle } from '../throttle';
import type { ChatHints } from './chat-hints';
import type { Status } from './status';

interface Needs {
  settings: SettingsStore;
  queue: PendingQueue;
  problems: Problems;
  pause: Pause;
  tabs: TabSites;
  status: Status;
  hints: ChatHints;
  ready(): Promise<unknown>;
}

const COLOURS = { ask: '#7a4e00', block: '#a8241c', hint: '#0b6678' };
const HINT_BADGE = '+';

function icon(prefix: string): Record<number, string> {
  return { 16: `/icon/${prefix}16.png`, 32: `/icon/${prefix}32.png` };
}

/**
 * The icon says whether this tab is protected, and the badge counts what waits on all sites. While nothing does,
 * the badge of a tab with an unprotected chat hints at it.
 */
export class Toolbar {
  readonly update = throttle(() => this.draw(), 100);
  private isBadgeFree = true;
  private readonly hinted = new Set<number>();
  private drawn = { badge: '', icons: '' };

  constructor(private readonly needs: Needs) {
    // The browser resets a tab's icon when the tab navigates.
    browser.webNavigation.onCommitted.addListener(async ({ tabId, url }) => {
      await needs.ready();
      const origin = originOf(url);
      if (needs.settings.site(origin) || needs.hints.isHosted(origin)) await this.drawTab(tabId);
    });
    needs.hints.changed.add((tabId) => this.drawTab(tabId));
  }

  private trouble(): string | undefined {
    const [problem] = this.needs.problems.list();
    if (problem) return translated('status', problem.detail);
    return this.needs.pause.until ? browser.i18n.getMessage('toolbar_paused') : undefined;
  }

  private title(app?: string): string {
    const trouble = this.trouble();
    if (trouble) return browser.i18n.getMessage('toolbar_trouble', trouble);
    return app ? browser.i18n.getMessage('toolbar_hint', app) : 'Sluice';
  }

  private async draw(): Promise<void> {
    const { queue, status, settings, problems } = this.needs;
    const verdicts = [...queue.items(), ...status.alerts()].map((each) => each.verdict);
    const count = verdicts.length > 99 ? '99+' : String(verdicts.length || '');
    const failing = problems.list().length > 0;
    const text = failing ? '!' : count;
    this.isBadgeFree = text === '';
    const color = COLOURS[failing || verdicts.includes('block') ? 'block' : text ? 'ask' : 'hint'];
    if (this.drawn.badge !== text + color) {
      this.drawn.badge = text + color;
      await Promise.all([
        browser.action.setBadgeText({ text }),
        browser.action.setBadgeBackgroundColor({ color }),
        ...[...this.hinted].map((tabId) => this.drawTab(tabId)),
      ]);
    }
    const trouble = this.trouble();
    const icons = JSON.stringify([trouble, settings.effective.sites.map((site) => site.origin)]);
    if (this.drawn.icons === icons) return;
    this.drawn.icons = icons;
    await browser.action.setIcon({ path: icon(trouble ? 'warning-' : 'idle-') });
    await browser.action.setTitle({ title: this.title() });
    await Promise.all((await browser.tabs.query({})).map(({ id = -1 }) => this.drawTab(id)));
  }

  private async drawTab(tabId: number): Promise<void> {
    const prefix = this.trouble() ? 'warning-' : (await this.needs.tabs.ofTab(tabId)) ? '' : 'idle-';
    const app = await this.needs.hints.appIn(tabId);
    if (app) this.hinted.add(tabId);
    else this.hinted.delete(tabId);
    // The tab may have closed.
    await Promise.allSettled([
      browser.action.setIcon({ tabId, path: icon(prefix) }),
      browser.action.setTitle({ tabId, title: this.title(app) }),
      // With `null`, the tab shows the count again.
      browser.action.setBadgeText({ tabId, text: app && this.isBadgeFree ? HINT_BADGE : null }),
    ]);
  }
}
