import {
  type Dependency,
  type DependencyType,
  dependencyAddress,
  type Site,
} from '../../policy/settings/site';
import { ADDRESS_MARKS } from '../../policy/verdict/address-marks';
import { isScoredDependency, widgetOrigins } from '../../policy/verdict/first-party';

/** The part of a declarativeNetRequest rule that Sluice uses. Ids are given when rules are installed. */
export interface Rule {
  priority: number;
  action: { type: 'block' | 'allow' | 'allowAllRequests' | 'redirect'; redirect?: { url: string } };
  condition: Condition;
}

export interface Condition {
  urlFilter?: string;
  regexFilter?: string;
  isUrlFilterCaseSensitive?: boolean;
  initiatorDomains?: string[];
  excludedInitiatorDomains?: string[];
  topDomains?: string[];
  requestDomains?: string[];
  excludedRequestDomains?: string[];
  resourceTypes?: string[];
  excludedResourceTypes?: string[];
  requestMethods?: string[];
  excludedRequestMethods?: string[];
  tabIds?: number[];
}

/**
 * The higher wins. Domain conditions ignore ports and include subdomains, so the floor of `localhost:2026`
 * also covers its *siblings*, such as `localhost:5173`, and other rules have to free them again.
 */
export const PRIORITY = {
  floor: 1,
  siblingPage: 2,
  navigationFloor: 3,
  siblingTab: 4,
  keptPage: 4,
  tabFloor: 5,
  standing: 6,
  scoredAnyway: 7,
  pause: 8,
  shield: 9,
  release: 10,
} as const;

export const TOP_LEVEL: Condition = { resourceTypes: ['main_frame'] };
/** A rule that names no type leaves out `main_frame`. */
export const SUBRESOURCES: Condition = { excludedResourceTypes: ['main_frame'] };

const TYPES: Record<DependencyType, string[]> = {
  script: ['script'],
  style: ['stylesheet'],
  font: ['font'],
  fetch: ['xmlhttprequest', 'ping'],
  websocket: ['websocket'],
  frame: ['sub_frame'],
  image: ['image'],
};

const EMBEDDED = ['image', 'media', 'sub_frame'];
/** What only a script can ask for. */
const SCRIPTED = ['xmlhttprequest', 'websocket', 'ping', 'webtransport', 'csp_report'];
/** Leaving out one type brings `main_frame` in. */
const EVERY_TYPE: Condition = { excludedResourceTypes: ['csp_report'] };

const LOOPBACK = ['localhost', '127.0.0.1', '[::1]'];

export function rule(
  type: Rule['action']['type'],
  priority: keyof typeof PRIORITY,
  condition: Condition,
): Rule {
  return { priority: PRIORITY[priority], action: { type }, condition };
}

export function hostnameOfSite(site: Pick<Site, 'origin'>): string {
  return new URL(site.origin).hostname;
}

export function escapeRegex(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
}

export function startingWith(prefix: string): Condition {
  return { urlFilter: `|${prefix}`, isUrlFilterCaseSensitive: true };
}

function covering(dependency: Dependency): Condition {
  const start = dependencyAddress(dependency);
  if (dependency.query === undefined) return startingWith(start);
  return { ...startingWith(`${start}|`), requestMethods: ['get'] };
}

/** The rules that hold for a site while the background is stopped, and across restarts. */
export function siteRules(site: Site): Rule[] {
  const host = [hostnameOfSite(site)];
  // Neither is enough alone: a sandboxed frame has no initiator, and an embedded chat is not the top site.
  const scoped = (type: 'allow' | 'block', priority: keyof typeof PRIORITY, condition: Condition): Rule[] => [
    rule(type, priority, { ...condition, initiatorDomains: host }),
    rule(type, priority, { ...condition, topDomains: host }),
  ];
  const own = startingWith(`${site.origin}/`);
  const socket = (origin: string): string => origin.replace(/^http/, 'ws');
  return [
    ...scoped('block', 'floor', SUBRESOURCES),
    rule('block', 'navigationFloor', { ...TOP_LEVEL, initiatorDomains: host }),
    rule('allow', 'standing', { ...TOP_LEVEL, ...own, initiatorDomains: host }),
    ...scoped('allow', 'standing', own),
    ...scoped('allow', 'standing', startingWith(`${socket(site.origin)}/`)),
    ...scoped('block', 'scoredAnyway', { ...startingWith(`${site.origin}/*?`), resourceTypes: EMBEDDED }),
    ...site.proxyPaths.flatMap((path) => [
      rule('block', 'scoredAnyway', {
        ...startingWith(site.origin + path),
        ...EVERY_TYPE,
        initiatorDomains: host,
      }),
      rule('block', 'scoredAnyway', { ...startingWith(site.origin + path), topDomains: host }),
    ]),
    ...ADDRESS_MARKS.flatMap((mark) => {
      const urlFilter = `|${site.origin}/*${mark}`;
      // An OpenCode chat's address holds its server's in base64, so each reload would pass by an error page.
      const isInPageAddress = site.profile === 'opencode' && mark === 'ahr0c';
      const excludedResourceTypes = isInPageAddress ? [...SCRIPTED, 'main_frame'] : SCRIPTED;
      return [
        rule('block', 'scoredAnyway', { urlFilter, initiatorDomains: host, excludedResourceTypes }),
        // A sandboxed preview. No rule can tell the scripts of any other from the app's.
        rule('block', 'scoredAnyway', { urlFilter, topDomains: host, excludedInitiatorDomains: host }),
      ];
    }),
    ...site.dependencies
      .filter((dependency) => !isScoredDependency(dependency))
      .flatMap(({ origin, ...each }) =>
        scoped('allow', 'standing', {
          ...covering({ ...each, origin: each.type === 'websocket' ? socket(origin) : origin }),
          resourceTypes: TYPES[each.type],
        }),
      ),
    ...widgetOrigins(site).flatMap((origin) =>
      [origin, socket(origin)].map((start) =>
        rule('allow', 'standing', {
          ...startingWith(`${start}/`),
          initiatorDomains: [hostnameOfSite({ origin })],
          topDomains: host,
        }),
      ),
    ),
  ];
}

/** What a service worker passes on reaches the floor as a fetch with no tab, whatever it was before. */
export function workerRules(site: Site): Rule[] {
  const tabless: Condition = {
    tabIds: [-1],
    initiatorDomains: [hostnameOfSite(site)],
    resourceTypes: ['xmlhttprequest'],
  };
  return [
    ...site.dependencies
      .filter((dependency) => !isScoredDependency(dependency))
      .map((dependency) => rule('allow', 'standing', { ...tabless, ...covering(dependency) })),
    ...site.proxyPaths.map((path) =>
      rule('block', 'scoredAnyway', { ...tabless, ...startingWith(site.origin + path) }),
    ),
  ];
}

/**
 * Opens the floor for what cannot be repeated well. The rest is still judged, so that what was stopped before the pause
 * stays so: the rules could not list it, since only its hashes are kept.
 */
export function pauseRules(): Rule[] {
  return [rule('allow', 'pause', { resourceTypes: ['main_frame', 'script', ...SCRIPTED] })];
}

/** Only blocks: an allow rule this high would open the daemon to a protected chat on loopback. */
export function shieldRules(port: number, extensionId: string): Rule[] {
  const onPort = `^[a-z]+://[^/]*:${port}/`;
  const fromElsewhere: Condition = { excludedInitiatorDomains: [...LOOPBACK, extensionId] };
  const otherName: Condition = { regexFilter: onPort, excludedRequestDomains: LOOPBACK };
  return [
    { ...otherName, ...SUBRESOURCES },
    { ...otherName, ...TOP_LEVEL },
    { ...fromElsewhere, ...SUBRESOURCES, regexFilter: onPort },
    { ...fromElsewhere, ...TOP_LEVEL, regexFilter: onPort, excludedRequestMethods: ['get'] },
    // This also stops a typed address, which no condition can tell apart. The background lets that one through.
    { ...fromElsewhere, ...TOP_LEVEL, regexFilter: `${onPort}[^#]` },
  ].map((condition) => rule('block', 'shield', condition));
}
