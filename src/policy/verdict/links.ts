import { getDomain } from 'tldts';
import { parseUrl } from '../address';

/** What a chat adds to the end of a link to name itself. */
const TRACKING = /[?&](?:utm_source|ref)=([\w.-]+)(?=#|$)/;
const CHAT_NAMES = `chatgpt chatgpt.com openai claude.ai copilot.com deepseek deepseek.com gemini perplexity
  perplexity.ai`.split(/\s+/);
/** A number to dial, or a mailbox that most organisations have. The person still has to call or write. */
const FRONT_DESK =
  /^(?:tel:\+?(?:[\d().-]|%20){3,20}|mailto:(?:contact|hello|help|info|press|privacy|sales|security|support|team)@([a-z\d.-]+))$/i;

/**
 * The link without the parameter by which the app names itself. Only a fixed name counts, since any other value could
 * be the model's.
 */
export function withoutTracking(url: string, site: string | undefined): string {
  const host = parseUrl(site ?? '')?.hostname ?? '';
  const names = [...CHAT_NAMES, host, getDomain(host)];
  return url.replace(TRACKING, (parameter, name) => (names.includes(name) ? '' : parameter));
}

/**
 * The front page of the domain that someone has registered, which can hold no data. A subdomain, a shared host's tenant,
 * a port or an IP address is as freely chosen as a path.
 */
export function frontPageOf(address: string): string | undefined {
  const url = parseUrl(address);
  const domain = url && /^https?:$/.test(url.protocol) && getDomain(url.hostname);
  if (!domain || domain !== getDomain(url.hostname, { allowPrivateDomains: true })) return undefined;
  return `${url.protocol}//${url.hostname === `www.${domain}` ? url.hostname : domain}/`;
}

/** Whether a link names an organisation and says nothing more. */
export function isFrontPage(address: string): boolean {
  const [frontDesk, mailHost] = FRONT_DESK.exec(address) ?? [];
  if (frontDesk) return mailHost === undefined || isFrontPage(`https://${mailHost}/`);
  const href = parseUrl(address)?.href;
  return href !== undefined && href === frontPageOf(address);
}
