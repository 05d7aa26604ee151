import * as v from 'valibot';
import { CHANNELS, type Channel } from '../../engine/request';
import { originOf, parseUrl } from '../address';
import { OriginSchema } from './site';

export const GRANT_DAYS = 90;
export const GRANT_MS = GRANT_DAYS * 24 * 60 * 60 * 1000;

/** "Always allow": one site, one exact origin, one channel, for a limited time. Evidence still counts. */
export const GrantSchema = v.object({
  id: v.string(),
  site: v.string(),
  origin: OriginSchema,
  channel: v.picklist(CHANNELS),
  /** A keyed hash of the one path that is covered. The path itself may hold private data. */
  pathHash: v.optional(v.string()),
  /** For links: the person's own words are no evidence on this origin. All other evidence still counts. */
  ownWords: v.optional(v.literal(true)),
  expiresAt: v.number(),
});
export type Grant = v.InferOutput<typeof GrantSchema>;

export interface GrantQuery {
  site: string;
  url: string;
  channel: Channel;
  now: number;
  hashPath: (path: string) => string;
}

export function isGranted(grants: readonly Grant[], query: GrantQuery): boolean {
  const origin = originOf(query.url);
  return grants.some(
    (grant) =>
      grant.origin === origin &&
      grant.site === query.site &&
      grant.channel === query.channel &&
      grant.expiresAt > query.now &&
      (grant.pathHash === undefined ||
        grant.pathHash === query.hashPath(parseUrl(query.url)?.pathname ?? '')),
  );
}

export function takesOwnWords(grants: readonly Grant[], query: Omit<GrantQuery, 'channel'>): boolean {
  return isGranted(
    grants.filter(({ ownWords }) => ownWords),
    { ...query, channel: 'link' },
  );
}

/** A new grant replaces an older one of the same scope. */
export function withGrants(grants: readonly Grant[], added: readonly Grant[]): Grant[] {
  const scope = ({ site, origin, channel, pathHash, ownWords }: Grant): string =>
    `${site} ${origin} ${channel} ${pathHash} ${ownWords}`;
  return [...new Map([...grants, ...added].map((grant) => [scope(grant), grant])).values()];
}
