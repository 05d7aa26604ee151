import type { Site } from '../policy/settings/site';
import { classifyFirstParty } from '../policy/verdict/first-party';
import { tappedRoute } from './tapped-routes';

/** Path segments below which an app serves what a model or a stranger wrote. */
const FILES =
  /^(file(s|=.*)?|(upload|artifact|attachment|download|output|asset|blob|preview)s?|static|media|raw|storage|sandbox|user-data)$/;
const PROXY = /^((.*[-_])?proxy|cors)$/;
/** A proxy is told its target in the path or in the query. */
const INNER_ADDRESS = /https?(:|%3a|%253a)|=(\/\/|%2f%2f)|[?&](url|uri|target)=/i;
/** What may stand between the root of an app and a route of its API. */
const API_PREFIX = /^(api\/)?((langgraph|v\d+)\/)*$/;
/** These apps' routes count below any prefix of the page's own origin. */
const ANY_PREFIX = ['deerflow', 'khoj', 'dsh'];

export interface ApiContext {
  page: Pick<URL, 'origin' | 'pathname'>;
  /** Unknown to the page's world until the background has answered. */
  site: Site | undefined;
}

/**
 * Whether the app's own server writes the reply to this request, so that a reader may believe it. A file or a
 * proxied page can have any content, and a name that ends like a route.
 */
export function isAppApi(url: URL, method: string | undefined, { page, site }: ApiContext): boolean {
  const isOwn = url.origin.replace(/^ws/, 'http') === page.origin;
  if (!isOwn && !isDependency(url, site)) return false;
  if (isOwn && site?.proxyPaths.some((path) => url.pathname.startsWith(path))) return false;
  if (INNER_ADDRESS.test(url.pathname + url.search)) return false;
  const segments = segmentsOf(url.pathname);
  const pageSegments = isOwn ? segmentsOf(page.pathname) : [];
  const differs = segments.findIndex((segment, at) => segment !== pageSegments[at]);
  const shared = differs < 0 ? segments.length : differs;
  // The whole app may be served through a proxy, as in a hosted notebook.
  if (segments.some((segment, at) => FILES.test(segment) || (at >= shared && PROXY.test(segment))))
    return false;

  // A server of files answers no POST. Anything else must lie where an API would.
  const route = method === 'POST' ? undefined : tappedRoute(url.pathname);
  if (!route || (isOwn && ANY_PREFIX.includes(route.reader))) return true;
  const prefix = segmentsOf(url.pathname.slice(0, url.pathname.search(route.path))).slice(shared);
  return API_PREFIX.test(prefix.map((segment) => `${segment}/`).join(''));
}

function isDependency({ href: url }: URL, site: Site | undefined): boolean {
  const channels = ['fetch', 'websocket'] as const;
  return (
    !!site && channels.some((channel) => classifyFirstParty(site, { url, channel })?.basis === 'dependency')
  );
}

/** As a server reads them. */
function segmentsOf(path: string): string[] {
  const decoded = path.replace(/%([0-7][\da-f])/gi, (_, hex) =>
    String.fromCharCode(Number.parseInt(hex, 16)),
  );
  return decoded.toLowerCase().split(/[/\\]/).filter(Boolean);
}
