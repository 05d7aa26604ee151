/// <reference path="./shipped-profiles.d.ts" />
import { shippedProfiles } from 'virtual:sluice-profiles';
import { getDomain } from 'tldts';
import { type Profile, parseProfile } from './profile';

let last: { userProfiles: string[]; profiles: Profile[] } | undefined;

/**
 * The person's profiles, then the shipped ones that they do not replace. A profile that cannot be read is
 * left out: its site keeps the floor, and the options page shows the error.
 */
export function allProfiles(userProfiles: readonly string[]): Profile[] {
  const known = last?.userProfiles;
  if (last && known?.length === userProfiles.length && known.every((yaml, i) => yaml === userProfiles[i])) {
    return last.profiles;
  }
  const own = new Map<string, Profile>();
  for (const yaml of userProfiles) {
    try {
      const profile = parseProfile(yaml);
      own.set(profile.id, profile);
    } catch {}
  }
  const shipped = (shippedProfiles as Profile[]).filter((profile) => !own.has(profile.id));
  last = { userProfiles: [...userProfiles], profiles: [...own.values(), ...shipped] };
  return last.profiles;
}

/** The profile of the hosted app at this origin. */
export function profileAt(origin: string, profiles: readonly Profile[]): Profile | undefined {
  return profiles.find((profile) => profile.origins.includes(origin));
}

/**
 * The hosted chat that someone who names this origin probably means, when it lives at another: Perplexity for
 * `perplexity.ai`, which only redirects. A company's other subdomains are left alone.
 */
export function chatMeantBy(
  origin: string,
  profiles: readonly Profile[],
): { name: string; origin: string } | undefined {
  if (profileAt(origin, profiles)) return undefined;
  const named = new URL(origin).hostname.replace(/^www\./, '');
  return profiles
    .flatMap(({ name, origins }) => origins.map((origin) => ({ name, origin })))
    .find((chat) => [new URL(chat.origin).hostname, getDomain(chat.origin)].includes(named));
}
