import { setTimeout as sleep } from 'node:timers/promises';
import type { Tab } from './tab';

/** The confirmation ignores a press for half a second. */
export const DEAF_MS = 550;

/** Waits for the confirmation at a link, and gives its text and its marked words. */
export function confirmationIn(tab: Tab) {
  return tab.waitFor(() => {
    const dialog = document.querySelector('[data-sluice-confirmation]')?.shadowRoot?.querySelector('dialog');
    const marks = [...(dialog?.querySelectorAll('mark') ?? [])].map((mark) => mark.textContent);
    return dialog?.matches(':modal') && { text: dialog.textContent, marks };
  });
}

export async function confirmLink(tab: Tab, text = 'Open link'): Promise<void> {
  await confirmationIn(tab);
  await sleep(DEAF_MS);
  await tab.click({ text });
}
