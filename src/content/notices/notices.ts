import { ACCENTS, button, part, shadowHost } from '../shadow-ui';
import { getMessage, type Wording } from '../wording';
import { moveToFreeSpot } from './free-spot';

/** How often a notice looks whether the page has moved something under it. */
const MOVE_MS = 500;

const STYLES = {
  host: `all:initial;position:fixed;z-index:2147483647;inset:12px 12px auto auto;display:block;
    max-width:min(440px,calc(100vw - 24px))`,
  list: 'display:flex;flex-direction:column;gap:8px;color-scheme:light dark',
  notice: `display:flex;align-items:center;gap:10px;padding:10px 6px 10px 12px;border:1px solid #8886;
    border-left-width:4px;border-radius:8px;background:Canvas;color:CanvasText;box-shadow:0 2px 12px #0003;
    font:13px/1.4 system-ui,sans-serif`,
  text: 'display:flex;flex:1;flex-direction:column;min-width:0;overflow-wrap:anywhere',
  title: 'font-weight:600;unicode-bidi:plaintext',
  detail: 'opacity:.8',
  clock: 'flex:none;font-variant-numeric:tabular-nums',
  action: `flex:none;padding:5px 12px;border:1px solid #888;border-radius:6px;background:none;color:inherit;
    font:inherit;font-weight:600;cursor:pointer`,
  hide: `flex:none;width:24px;height:24px;padding:0;border:0;background:none;color:inherit;font:18px/1 system-ui;
    cursor:pointer`,
};

export interface Notice extends Omit<Wording, 'action'> {
  /** By default, "Review". */
  action?: string;
  /** The time left. It changes in place, so that a tick neither takes the focus nor is read aloud. */
  clock?: string;
  onAction(): void;
  /** The person has hidden it. */
  onHide?(): void;
}

/** Sluice's notices in a corner of the page, for what has no place of its own there. None of them can approve. */
export class Notices {
  private readonly shown = new Map<string, { element: HTMLElement; text: string; notice: Notice }>();
  private mover?: ReturnType<typeof setInterval>;
  private parts?: { host: HTMLElement; list: HTMLElement };

  /** Shows, changes or removes the notice with this name. */
  set(name: string, notice: Notice | undefined): void {
    const known = this.shown.get(name);
    const text = JSON.stringify({ ...notice, clock: notice?.clock !== undefined });
    // An unchanged notice keeps its element, and so the focus.
    if (known && notice && known.text === text) known.notice = notice;
    else {
      known?.element.remove();
      if (notice) this.shown.set(name, { element: this.add(name, notice), text, notice });
      else this.shown.delete(name);
    }
    const clock = this.shown.get(name)?.element.querySelector('[role=timer]');
    if (clock) clock.textContent = notice?.clock ?? '';
    const host = this.parts?.host;
    clearInterval(this.mover);
    if (this.shown.size === 0) host?.remove();
    if (!host || this.shown.size === 0) return;
    if (!host.isConnected) document.documentElement.append(host);
    moveToFreeSpot(host);
    this.mover = setInterval(() => document.hidden || moveToFreeSpot(host), MOVE_MS);
  }

  private add(name: string, { tone, title, detail, clock, action }: Notice): HTMLElement {
    const current = (): Notice | undefined => this.shown.get(name)?.notice;
    const hide = button(STYLES.hide, '×', () => {
      current()?.onHide?.();
      this.set(name, undefined);
    });
    hide.title = hide.ariaLabel = getMessage('notice_dismiss');
    const element = part(
      'div',
      STYLES.notice,
      part('div', STYLES.text, part('span', STYLES.title, title), part('span', STYLES.detail, detail)),
      ...(clock === undefined ? [] : [Object.assign(part('span', STYLES.clock), { role: 'timer' })]),
      button(STYLES.action, action ?? getMessage('placeholder_review'), () => current()?.onAction()),
      hide,
    );
    element.style.borderLeftColor = ACCENTS[tone];
    element.role = tone === 'blocked' ? 'alert' : 'status';
    this.parts ??= createList();
    this.parts.list.append(element);
    return element;
  }
}

function createList(): { host: HTMLElement; list: HTMLElement } {
  const list = part('div', STYLES.list);
  const host = shadowHost('div', list);
  host.style.cssText = STYLES.host;
  host.dataset.sluiceNotice = '';
  return { host, list };
}
