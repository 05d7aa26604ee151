import * as v from 'valibot';
import { CHANNELS, type Channel } from '../../engine/request';
import { originOf } from '../address';
import { OriginSchema } from './site';

export const GRANT_DAYS = 90;
export const GRANT_MS = GRANT_DAYS * 24 * 60 * 60 * 1000;

/** "Always allow": one site, one exact origin, one channel, for a limited time. Evidence still counts. */
export const GrantSchema = v.object({
  id: v.string(),
  site: v.string(),
  origin: OriginSchema,
  channel: v.picklist(CHANNELS),
  /** A keyed hash of the one pattern that is covered: all that follows the origin, which may hold private data. */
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
  /** Without one, as for a request with a body, only a grant for the whole origin counts. */
  pattern?: string;
  now: number;
  hashPath: (path: string) => string;
}

function liveGrants(grants: readonly Grant[], { site, url, channel, now }: GrantQuery): Grant[] {
  const origin = originOf(url);
  // Where the page may go by itself, the person may go by a click.
  const channels = channel === 'link' ? [channel, 'navigation'] : [channel];
  return grants.filter(
    (grant) =>
      grant.origin === origin &&
      grant.site === site &&
      channels.includes(grant.channel) &&
      grant.expiresAt > now,
  );
}

export function isGranted(grants: readonly Grant[], query: GrantQuery): boolean {
  const { pattern, hashPath } = query;
  return liveGrants(grants, query).some(({ pathHash, ownWords }) =>
    pathHash === undefined ? !ownWords : pattern !== undefined && pathHash === hashPath(pattern),
  );
}

export function takesOwnWords(grants: readonly Grant[], query: Omit<GrantQuery, 'channel'>): boolean {
  return liveGrants(grants, { ...query, channel: 'link' }).some(({ ownWords }) => ownWords);
}

/** A new grant replaces an older one of the same scope. */
export function withGrants(grants: readonly Grant[], added: readonly Grant[]): Grant[] {
  const scope = ({ site, origin, channel, pathHash, ownWords }: Grant): string =>
    `${site} ${origin} ${channel} ${pathHash} ${ownWords}`;
  return [...new Map([...grants, ...added].map((grant) => [scope(grant), grant])).values()];
}
