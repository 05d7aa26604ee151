import type { Tab } from './tab';

/** What Sluice has put in the place of stopped elements, in the order of the page. */
export function placeholders(tab: Tab) {
  return tab.evaluate(() =>
    [...document.querySelectorAll<HTMLElement>('[data-sluice-placeholder]')].map((host) => {
      const { width, height } = host.getBoundingClientRect();
      const text = host.shadowRoot?.textContent ?? '';
      return {
        state: host.dataset.sluicePlaceholder,
        text,
        width: Math.round(width),
        height: Math.round(height),
      };
    }),
  );
}

/** The text of Sluice's notices. */
export function noticeText(tab: Tab): Promise<string> {
  return tab.evaluate(() => document.querySelector('[data-sluice-notice]')?.shadowRoot?.textContent ?? '');
}
