import type { Channel } from '../engine/request';

export function parseUrl(url: string, base?: string): URL | undefined {
  return URL.parse(url, base) ?? undefined;
}

/** The origin of a network URL. A WebSocket counts as the HTTP origin that it connects to. */
export function originOf(url: string | undefined): string | undefined {
  return originOfParsed(parseUrl(url ?? ''));
}

export function originOfParsed(url: URL | undefined): string | undefined {
  const origin = url?.origin ?? '';
  if (origin.startsWith('http')) return origin;
  return origin.startsWith('ws') ? origin.replace('ws', 'http') : undefined;
}

export function isLoopbackName(hostname: string): boolean {
  return /^(.+\.)?localhost$|^127(\.\d+){3}$|^\[::1\]$/.test(hostname);
}

export function withoutFragment(url: string): string {
  const hash = url.indexOf('#');
  return hash < 0 ? url : url.slice(0, hash);
}

/** The path, query and fragment. */
export function afterOrigin(url: string): string {
  const { pathname = '', search = '', hash = '' } = parseUrl(url) ?? {};
  return pathname + search + hash;
}

/** Whether the request opens a document, which can read the URL's fragment. */
export function opensDocument(channel: Channel): boolean {
  return ['link', 'navigation', 'form', 'frame', 'object', 'tool'].includes(channel);
}

/** Turns an address as people type it (`Chat.Example.com/`, `localhost:3000`, a whole URL) into an origin. */
export function parseSiteAddress(address: string): string {
  const text = address.trim();
  if (!text) throw new Error('Enter the address of a site, such as localhost:3000.');
  const scheme = /^([a-z][a-z0-9+.-]*):(?!\d+(?:[/?#]|$))/i.exec(text)?.[1]?.toLowerCase();
  if (scheme && scheme !== 'http' && scheme !== 'https') {
    throw new Error(`Only http and https sites can be protected, and "${text}" starts with "${scheme}:".`);
  }
  const url = /\s/.test(text.split(/[/?#]/)[0] ?? '')
    ? undefined
    : parseUrl(scheme ? text : `http://${text}`);
  if (!url || !/^(\[[0-9a-f:]+\]|[a-z0-9_-]+(\.[a-z0-9_-]+)*)$/.test(url.hostname)) {
    throw new Error(`"${text}" is not the address of one site. Try a form such as chat.example.com.`);
  }
  const slip = slipIn(text, url);
  if (slip) throw new Error(`"${text}" is not the address of one site. ${slip}`);
  if (scheme) return url.origin;
  // Self-hosted apps (a port, an IP address, a local name) are mostly plain HTTP; public sites never are.
  const local = /^[\d.]+$|^\[|^[^.]+$|\.(localhost|local|lan|test|internal)$/.test(url.hostname);
  const port = /^[^/?#]*:(\d+)(?:[/?#]|$)/.exec(text)?.[1];
  const secure = port ? port === '443' || port === '8443' : !local;
  return secure ? new URL(`https://${text}`).origin : url.origin;
}

/** A URL parser makes a host of almost anything: `https` of `https//claude.ai`, and `0.0.11.184` of `3000`. */
function slipIn(text: string, url: URL): string | undefined {
  const rest = text.replace(/^(https?:[/\\]*|\/\/)/i, '');
  if (/^https?$/.test(url.hostname) || /^[a-z]+:?[/\\]{2}/i.test(rest))
    return 'Check its start, which should be https:// or http://, once.';
  if (/^\d+\/?$/.test(rest))
    return `For a port on this computer, write localhost:${Number.parseInt(rest, 10)}.`;
  if (/^[/\\]/.test(rest)) return 'It has a path but no host name.';
  if (rest === text && url.username) return 'Leave out the part before "@".';
  const typedHost = rest.replace(/^[^/?#]*@/, '').split(/[:/\\?#]/)[0];
  if (/^[\d.]+$/.test(url.hostname) && typedHost?.replace(/\.$/, '') !== url.hostname)
    return 'Write an IP address as four numbers with no leading zeros, such as 192.168.1.20.';
  return undefined;
}
