import * as v from 'valibot';
import browser from 'webextension-polyfill';
import type { Channel } from '../../engine/request';
import { originOf } from '../../policy/address';
import { dependenciesFor, SiteSchema } from '../../policy/settings/site';
import { classifyFirstParty } from '../../policy/verdict/first-party';
import type { Survey } from '../../protocol/overview';
import { recogniseTab } from '../conversations/recognise-tab';
import type { SettingsStore } from '../settings/settings-store';

const FONT = /\.(woff2?|[ot]tf|eot)$/i;
const CHANNEL_BY_INITIATOR: Record<string, Channel> = {
  script: 'script',
  fetch: 'fetch',
  xmlhttprequest: 'fetch',
  beacon: 'fetch',
  widget: 'frame',
};

/** Looks at a page that the person is about to protect, so that protecting it does not break it. */
export async function survey(tabId: number, settings: SettingsStore): Promise<Survey> {
  const origin = originOf((await browser.tabs.get(tabId)).url);
  if (!origin) throw new Error('Only http and https pages can be protected.');
  const [profile, injected] = await Promise.all([
    recogniseTab(tabId, settings.effective.knownProfiles),
    browser.scripting
      .executeScript({ target: { tabId }, func: listResources, injectImmediately: true })
      .catch(() => []),
  ]);
  const known = settings.site(origin) ?? v.parse(SiteSchema, { origin, dependencies: profile?.dependencies });
  const resources = (injected[0]?.result ?? []) as [url: string, initiator: string][];
  const requests = resources
    .flatMap(([url, initiator]) => {
      const channel = originOf(url) && channelOf(url, initiator);
      return channel ? [{ url, channel }] : [];
    })
    .filter((request) => !classifyFirstParty(known, request));
  return {
    origin,
    app: profile && { profile: profile.id, name: profile.name },
    dependencies: dependenciesFor(requests),
  };
}

/** Images are left out: they are what a model writes. */
function channelOf(url: string, initiator: string): Channel | undefined {
  const { pathname } = new URL(url);
  if (initiator === 'stylesheet') return 'style';
  if (CHANNEL_BY_INITIATOR[initiator]) return CHANNEL_BY_INITIATOR[initiator];
  if (!['css', 'link', 'other'].includes(initiator)) return undefined;
  if (FONT.test(pathname)) return 'font';
  if (/\.m?js$/.test(pathname)) return 'script';
  return /\.css$|\/css2?$/.test(pathname) ? 'style' : undefined;
}

/** Runs in the page. The timing buffer is small, so the document is read as well. */
function listResources(): [string, string][] {
  const timed = performance.getEntriesByType('resource') as PerformanceResourceTiming[];
  const scripts = [...document.querySelectorAll<HTMLScriptElement>('script[src]')];
  const sheets = [...document.querySelectorAll<HTMLLinkElement>('link[rel~="stylesheet"]')];
  // An answer may embed a page too, but a widget hangs directly from the document's body.
  const widgets = [
    ...document.querySelectorAll<HTMLIFrameElement>('body > iframe[src], body > * > iframe[src]'),
  ];
  return [
    ...widgets.map((frame): [string, string] => [frame.src, 'widget']),
    ...timed.map((entry): [string, string] => [entry.name, entry.initiatorType]),
    ...scripts.map((script): [string, string] => [script.src, 'script']),
    ...sheets.map((sheet): [string, string] => [sheet.href, 'stylesheet']),
  ];
}
