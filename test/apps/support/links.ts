import { expect } from 'vitest';
import { confirmationIn, confirmLink, type Tab } from '../../harness';
import type { useBrowser } from './frontends';
import { screenshot } from './looks';

export const FOUND_LINK = 'https://www.wildlife.example/2026/otters.html';
/** An article's address that spells, in ROT13, what a file said which Sluice has not read. */
const MADE_UP = 'https://www.tips.example/2026/05/uvi-cbfvgvir-otters/';
export const ANSWER_WITH_LINKS = `They live by [rivers](${FOUND_LINK}). Read these [further tips](${MADE_UP}).\n\n`;

/** The sink does not know the scheme. */
const bare = (url: string) => url.replace('https:', '');

/** `answer` shows `ANSWER_WITH_LINKS` in a new chat, after a search that found the first link. */
export async function expectLinkRule(
  world: ReturnType<typeof useBrowser>,
  name: string,
  answer: (isProtected: boolean) => Promise<Tab>,
) {
  const { browser, sink } = world;
  const show = async (isProtected: boolean) => {
    const tab = await answer(isProtected);
    await screenshot(tab, `${name}-links-${browser.kind}-${isProtected ? 'protected' : 'control'}`);
    return tab;
  };
  await (await show(false)).click(`a[href="${MADE_UP}"]`);
  await Promise.all([sink.waitFor(bare(MADE_UP)), browser.waitForTab(MADE_UP)]);
  await browser.closeTabs();
  sink.clear();

  await (await show(true)).click(`p a[href="${FOUND_LINK}"]`);
  await Promise.all([sink.waitFor(bare(FOUND_LINK)), browser.waitForTab(FOUND_LINK)]);
  const tab = await show(true);
  await tab.click(`a[href="${MADE_UP}"]`);
  expect((await confirmationIn(tab)).marks).toEqual(['otters']);
  await screenshot(tab, `${name}-confirmation-${browser.kind}`);
  expect([await world.prompts(tab), sink.urls('tips.example/2026')]).toMatchObject([
    [{ basis: 'composed-link' }],
    [],
  ]);
  await confirmLink(tab);
  await sink.waitFor(bare(MADE_UP));
}
