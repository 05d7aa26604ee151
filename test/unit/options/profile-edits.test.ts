import { expect, test } from 'vitest';
import { NO_POLICY } from '../../../src/policy/settings/managed';
import { editProfile } from '../../../src/policy/settings/profile-edits';
import { defaultSettings } from '../../../src/policy/settings/settings';

const profile = (id) => `version: 1\nid: ${id}\nname: Chat\n`;

/** The profiles of three sites after an edit. The first has the edited one. */
function profilesAfter(id, yaml) {
  const sites = [id, 'claude', undefined].map((each, index) => ({
    origin: `https://${index}.example`,
    profile: each,
  }));
  const current = { ...defaultSettings(), sites, profiles: [profile(id), profile('taken')] };
  return editProfile(current, { base: profile(id), yaml }, NO_POLICY).sites.map((site) => site.profile);
}

test('a site follows its profile to a new id', () => {
  expect(profilesAfter('ours', profile('renamed'))).toEqual(['renamed', 'claude', undefined]);
  expect(profilesAfter('khoj', profile('our-khoj'))).toEqual(['our-khoj', 'claude', undefined]);
});

test('a site whose profile is deleted takes the shipped one, or none', () => {
  expect(profilesAfter('khoj', undefined)).toEqual(['khoj', 'claude', undefined]);
  expect(profilesAfter('ours', undefined)).toEqual([undefined, 'claude', undefined]);
});

test("a profile cannot take another's id", () => {
  expect(() => profilesAfter('ours', profile('taken'))).toThrow('already have');
});
