import type { ManagedPolicy } from './managed';
import { parseProfile } from './profile';
import { profileIdOf } from './profile-id';
import { allProfiles } from './profiles';
import type { Settings } from './settings';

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
  if (id && policy.sites.some((site) => site.profile === id)) {
    throw new Error(`Your organisation's policy uses the profile "${id}", so it cannot be replaced.`);
  }
  const profiles = yaml === undefined ? others : [...others, yaml];
  const oldId = base === undefined ? undefined : profileIdOf(base);
  const successor = id ?? allProfiles(profiles).find((profile) => profile.id === oldId)?.id;
  const sites = current.sites.map((site) =>
    oldId !== undefined && site.profile === oldId ? { ...site, profile: successor } : site,
  );
  return { ...current, profiles, sites };
}
