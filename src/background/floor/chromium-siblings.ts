import { parseUrl } from '../../policy/address';
import type { Site } from '../../policy/settings/site';
import { ancestry, type TabInfo } from '../tabs/frame-tree';
import {
  type Condition,
  escapeRegex,
  hostnameOfSite,
  type Rule,
  rule,
  SUBRESOURCES,
  startingWith,
  TOP_LEVEL,
} from './chromium-rules';

const DIGITS = [...'0123456789'];
/** Chromium refuses a pattern that compiles to more than 2 KB. */
const PORT_PATTERNS_PER_RULE = 4;

/** Whether Chromium's domain conditions for `host` match this origin. */
export function isUnder(origin: string | undefined, host: string): boolean {
  const name = origin === undefined ? undefined : parseUrl(origin)?.hostname;
  return name === host || !!name?.endsWith(`.${host}`);
}

/** Whether an unprotected origin is caught by the floor of a protected one. */
export function isSibling(origin: string | undefined, sites: readonly Site[]): boolean {
  return (
    sites.some((site) => isUnder(origin, hostnameOfSite(site))) &&
    !sites.some((site) => site.origin === origin)
  );
}

/**
 * Patterns for `:port` that together match every port but the given ones, where "" is the default port.
 * RE2 has no negation and Chromium allows only small patterns, so there is one for each shared start: all
 * ports but 20 are `:[013-9]\d*`, `:2`, `:2[1-9]\d*` and `:20\d+`.
 */
export function otherPortPatterns(ports: readonly string[]): string[] {
  const starts = new Set(['', ...ports.flatMap((port) => [...port].map((_, end) => port.slice(0, end + 1)))]);
  const patterns = [...starts].flatMap((start) => {
    const turns = DIGITS.filter((digit) => !starts.has(start + digit)).join('');
    const ends = start !== '' && !ports.includes(start);
    if (!turns) return ends ? [`:${start}`] : [];
    return [`:${start}(?:[${turns}]\\d*)${ends ? '?' : ''}`];
  });
  return ports.includes('') ? patterns : ['', ...patterns];
}

/**
 * Frees everything that a sibling's page loads. These hold with the background stopped.
 *
 * Chromium takes 1,000 patterns in all, and each release needs one. So a pattern leaves the host name to
 * `requestDomains`, and all hosts that need the same pattern share one rule.
 */
export function siblingPageRules(sites: readonly Site[]): Rule[] {
  const urls = sites.map((site) => new URL(site.origin));
  const hosts = [...new Set(urls.map((url) => url.hostname))];
  const wanted = hosts.flatMap((host) => {
    const onHost = urls.filter((url) => url.hostname === host);
    const below = hosts.filter((other) => other.endsWith(`.${host}`));
    return siblingPatterns(host, onHost).map((regexFilter) => ({ host, below, regexFilter }));
  });
  const conditions = new Map<string, Condition>();
  for (const { host, below, regexFilter } of wanted) {
    const key = `${regexFilter} ${below}`;
    conditions.set(key, {
      ...TOP_LEVEL,
      regexFilter,
      requestDomains: [...(conditions.get(key)?.requestDomains ?? []), host],
      excludedRequestDomains: below.length > 0 ? below : undefined,
    });
  }
  return [...conditions.values()].map((condition) => rule('allowAllRequests', 'siblingPage', condition));
}

/** Among the addresses on `host` and its subdomains, these match all but the protected origins. */
function siblingPatterns(host: string, protectedUrls: readonly URL[]): string[] {
  const name = host.startsWith('[') ? escapeRegex(host) : '[^/@:]+';
  const patterns = ['http:', 'https:'].flatMap((protocol) => {
    const ports = protectedUrls.filter((url) => url.protocol === protocol).map((url) => url.port);
    // Longest first, which leaves the patterns for the first digits in a rule that many hosts share.
    const others = otherPortPatterns(ports).reverse();
    return Array.from({ length: Math.ceil(others.length / PORT_PATTERNS_PER_RULE) }, (_, index) => {
      const part = others.slice(index * PORT_PATTERNS_PER_RULE, (index + 1) * PORT_PATTERNS_PER_RULE);
      return `^${protocol}//${name}(?:${part.join('|')})/`;
    });
  });
  if (/^[\d.]+$|^\[/.test(host)) return patterns;
  // A subdomain has more labels than the host.
  return [...patterns, `^https?://(?:[^/@.]+\\.){${host.split('.').length}}[^/@]+/`];
}

export interface OpenTab extends TabInfo {
  tabId: number;
  /** Its page loaded before the rules for siblings existed, so they do not cover it. */
  predatesRules: boolean;
}

/**
 * The rules that depend on what the tabs show. They only add to what holds without them, but for siblings. A tab may
 * need one for each site, and Chromium takes 5,000 in all, so the tabs that need the same rule share it.
 */
export function tabRules(tabs: readonly OpenTab[], sites: readonly Site[]): Rule[] {
  const shared = new Map<string, { each: Rule; tabIds: number[] }>();
  for (const tab of tabs) {
    for (const each of rulesOfTab(tab, sites)) {
      const key = JSON.stringify(each);
      shared.set(key, { each, tabIds: [...(shared.get(key)?.tabIds ?? []), tab.tabId] });
    }
  }
  return [...shared.values()].map(({ each, tabIds }) => ({
    ...each,
    condition: { ...each.condition, tabIds },
  }));
}

function rulesOfTab(tab: OpenTab, sites: readonly Site[]): Rule[] {
  const top = tab.frames.get(0)?.origin;
  const isProtected = (origin: string | undefined): boolean => sites.some((site) => site.origin === origin);
  const others = sites.filter((site) => site.origin !== top);

  if (isProtected(top)) {
    // Two protected sites on one host name have each other's standing rules.
    return others
      .filter((site) => isUnder(top, hostnameOfSite(site)))
      .flatMap(({ origin }) => [origin, origin.replace(/^http/, 'ws')])
      .map((origin) => rule('block', 'scoredAnyway', { ...startingWith(`${origin}/`), ...SUBRESOURCES }));
  }

  const rules: Rule[] = [];
  const sibling = isSibling(top, sites);
  const outside = [...tab.frames].filter(([frameId]) => !ancestry(tab, frameId).some(isProtected));
  if (outside.length < tab.frames.size) {
    // An embedded chat's own nested frames name neither it nor the top site, so all that is unknown is stopped.
    const origins = [...new Set(outside.flatMap(([, frame]) => frame.origin ?? []))];
    const apart = origins
      .filter((origin) => !isSibling(origin, sites))
      .map((origin) => hostnameOfSite({ origin }));
    const excludedInitiatorDomains = apart.length > 0 ? apart : undefined;
    rules.push(rule('block', 'tabFloor', { ...SUBRESOURCES, excludedInitiatorDomains }));
    if (sibling) rules.push(rule('allow', 'standing', startingWith(`${top}/`)));
  } else if (sibling) {
    rules.push(rule('allow', 'siblingTab', TOP_LEVEL));
    if (tab.predatesRules) {
      rules.push(rule('allow', 'siblingTab', SUBRESOURCES));
      // No protected page may load in this tab until the rule above is gone.
      for (const { origin } of sites) {
        rules.push(rule('block', 'scoredAnyway', { ...startingWith(`${origin}/`), ...TOP_LEVEL }));
      }
    }
  }
  return rules;
}

/**
 * The host names on which the service workers of siblings are freed. A worker's request has no tab and so no
 * port to go by, which makes this safe only where the protected sites have no worker of their own. It is done
 * only while a sibling is open.
 */
export function hostsWithFreeWorkers(
  sites: readonly Site[],
  openOrigins: readonly (string | undefined)[],
  withWorkers: ReadonlySet<string>,
): string[] {
  const siblings = openOrigins.filter((origin) => isSibling(origin, sites));
  return [...new Set(sites.map(hostnameOfSite))].filter(
    (host) =>
      siblings.some((origin) => isUnder(origin, host)) &&
      !sites.some(({ origin }) => isUnder(origin, host) && withWorkers.has(origin)),
  );
}

export function freeWorkersRule(host: string): Rule {
  return rule('allow', 'siblingPage', {
    resourceTypes: ['xmlhttprequest', 'script'],
    tabIds: [-1],
    initiatorDomains: [host],
  });
}
