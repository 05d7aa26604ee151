import { setTimeout as sleep } from 'node:timers/promises';
import type { Tab } from '../../../test/harness';
import { showSearch } from './images';
import { type Comparison, comparePairs } from './pairs';
import { CHAT_FRAME, type Rig } from './workloads';

interface LinkCase {
  isSourced: boolean;
  /** How long the button is down: about 80 ms with a mouse, and none with a tap. */
  pressMs: number;
}

let threads = 0;

/** Runs in the page. Notes when the button comes up, and when a confirmation has been drawn. */
function addLink(href: string): void {
  const link = Object.assign(document.createElement('a'), { href, target: '_blank', textContent: 'Read on' });
  document.body.append(link);
  const { dataset } = document.body;
  addEventListener('pointerup', () => Object.assign(dataset, { clicked: Date.now() }), true);
  new MutationObserver(() => {
    if (document.querySelector('[data-sluice-confirmation]'))
      requestAnimationFrame(() => Object.assign(dataset, { asked: dataset.asked ?? Date.now() }));
  }).observe(document.documentElement, { childList: true, subtree: true });
}

async function click(tab: Tab, pressMs: number): Promise<number> {
  await tab.hover('a');
  await sleep(300);
  await tab.page.mouse.down();
  await sleep(pressMs);
  await tab.page.mouse.up();
  return Number(await tab.waitFor(() => document.body.dataset.clicked));
}

/** From a click until the server has the request. With Sluice, a composed link counts until its confirmation shows. */
export function clickedLink(rig: Rig, { isSourced, pressMs }: LinkCase): Promise<Comparison> {
  const { browsers, chat, sink, pairs = 20 } = rig;
  chat.route('/workspace/chats/links-*', CHAT_FRAME);
  return comparePairs({ pairs, warmUp: 2 }, async (side) => {
    const thread = `links-${++threads}`;
    const path = `/articles/${thread}`;
    const url = sink.url('journal', path);
    const arrived = new Promise<number>((resolve) =>
      sink.route(path, () => {
        resolve(Date.now());
        return 'An article';
      }),
    );
    const tab = await browsers[side].open(chat.url(`/workspace/chats/${thread}`));
    await browsers[side].barrier(tab);
    if (isSourced) await showSearch(rig, tab, thread, [url]);
    await tab.evaluate(addLink, url);
    const clickedAt = await click(tab, pressMs);
    const isAsked = side === 'sluice' && !isSourced;
    const endedAt = await (isAsked ? tab.waitFor(() => document.body.dataset.asked) : arrived);
    await browsers[side].closeTabs();
    return Number(endedAt) - clickedAt;
  });
}
