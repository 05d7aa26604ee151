import type { ManagedPolicy } from './managed';
import { parseProfile } from './profile';
import { profileIdOf } from './profile-id';
import { allProfiles } from './profiles';
import type { Settings } from './settings';

function refuseManaged(id: string | undefined, policy: ManagedPolicy): void {
  if (id && policy.sites.some((site) => site.profile === id)) {
    throw new Error(`Your organisation's policy uses the profile "${id}", so it cannot be replaced.`);
  }
}

/** Throws if an import brings a profile that could not be saved, or leaves a site without the profile that it names. */
export function checkProfiles(next: Settings, current: Settings, policy: ManagedPolicy): void {
  for (const yaml of next.profiles)
    if (!current.profiles.includes(yaml)) refuseManaged(profileIdOf(yaml), policy);
  if (next.sites === current.sites && next.profiles === current.profiles) return;
  const known = new Set(allProfiles(next.profiles).map(({ id }) => id));
  const orphan = next.sites.find(({ profile }) => profile !== undefined && !known.has(profile));
  if (orphan) {
    throw new Error(
      `${orphan.origin} uses the app profile "${orphan.profile}", which would be missing. Add that profile to the file, or take it off the site.`,
    );
  }
}

/** Without `base` it adds a profile, and without `yaml` it deletes one. */
export interface ProfileEdit {
  yaml?: string;
  base?: string;
}

/**
 * The settings after an edit of one of the person's profiles. Its sites follow it to a new id. When it is deleted,
 * they take the shipped profile with its id, or are recognised afresh. Throws if the edit cannot be saved.
 */
export function editProfile(current: Settings, { yaml, base }: ProfileEdit, policy: ManagedPolicy): Settings {
  if (base !== undefined && !current.profiles.includes(base)) {
    throw new Error('The profile was changed in another tab. Nothing was saved.');
  }
  const others = current.profiles.filter((each) => each !== base);
  const id = yaml === undefined ? undefined : parseProfile(yaml).id;
  if (id && others.some((each) => profileIdOf(each) === id)) {
    throw new Error(`You already have a profile with the id "${id}".`);
  }
  refuseManaged(id, policy);
  const profiles = yaml === undefined ? others : [...others, yaml];
  const oldId = base === undefined ? undefined : profileIdOf(base);
  const successor = id ?? allProfiles(profiles).find((profile) => profile.id === oldId)?.id;
  const sites = current.sites.map((site) =>
    oldId !== undefined && site.profile === oldId ? { ...site, profile: successor } : site,
  );
  return { ...current, profiles, sites };
}
