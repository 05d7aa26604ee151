import type { Channel, WebRequest } from '../../engine/request';
import { readUrl } from '../../engine/web/read-url';
import { originOf, originOfParsed } from '../address';
import { coversPath } from '../settings/exact-dependencies';
import { type Dependency, dependencyTypeOf, type Site } from '../settings/site';
import { hasAddressMark } from './address-marks';

/** The channels on which even the site's own origin and its dependencies are stopped and scored. */
const EMBEDDED: readonly Channel[] = ['image', 'media', 'frame'];

/** On these, a request from the chat's own page is the app's, since no markup makes one. */
const SCRIPTED: readonly Channel[] = ['fetch', 'websocket', 'beacon'];

export function isEmbedded(channel: Channel): boolean {
  return EMBEDDED.includes(channel);
}

export function isScoredDependency(dependency: Dependency): boolean {
  return isEmbedded(dependency.type) || !!dependency.query?.includes('*');
}

export interface FirstParty {
  basis: 'own-origin' | 'dependency';
  /** False when a standing rule lets the request out unseen. */
  scored: boolean;
}

/** Whether a request goes to the site itself or to one of its dependencies. `isTop`: the chat's own page made it. */
export function classifyFirstParty(
  site: Site,
  request: Pick<WebRequest, 'url' | 'channel' | 'method'>,
  isTop = false,
): FirstParty | undefined {
  const url = readUrl(request.url);
  const origin = originOfParsed(url);
  if (!url || !origin) return undefined;
  if (origin === site.origin) {
    const { channel } = request;
    const scored =
      channel === 'tool' ||
      site.proxyPaths.some((path) => url.pathname.startsWith(path)) ||
      (isEmbedded(channel) && url.href.includes('?')) ||
      (!(isTop && SCRIPTED.includes(channel)) && hasAddressMark(url));
    return { basis: 'own-origin', scored };
  }
  const type = dependencyTypeOf(request.channel);
  const dependency = site.dependencies.find(
    (each) => each.type === type && each.origin === origin && coversPath(each, url, request.method),
  );
  return dependency && { basis: 'dependency', scored: isScoredDependency(dependency) };
}

/** A service worker repeats the page's requests as its own fetches, so their type is lost. */
export function passesFromWorker(site: Site, url: string, method?: string): boolean {
  return site.dependencies.some(
    (each) =>
      !isScoredDependency(each) && each.origin === originOf(url) && coversPath(each, new URL(url), method),
  );
}

/** The origins of the frames that the app itself embeds, such as a support widget or a sign-in button. */
export function widgetOrigins(site: Site): string[] {
  // Chromium's rules would take the chat for a widget whose host name it shares.
  const isApart = (origin: string): boolean =>
    !`.${new URL(site.origin).hostname}`.endsWith(`.${new URL(origin).hostname}`);
  const origins = site.dependencies.filter(({ type }) => type === 'frame').map(({ origin }) => origin);
  return [...new Set(origins)].filter(isApart);
}

/** A widget's frame may reach its own origin. The chat's page may not, unless that is a dependency too. */
export function staysInWidget(site: Site, frameOrigin: string | undefined, url: string): boolean {
  return (
    frameOrigin !== undefined && frameOrigin === originOf(url) && widgetOrigins(site).includes(frameOrigin)
  );
}
