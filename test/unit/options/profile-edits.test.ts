import { expect, test } from 'vitest';
import { NO_POLICY } from '../../../src/policy/settings/managed';
import { checkProfiles, editProfile } from '../../../src/policy/settings/profile-edits';
import { allProfiles, chatMeantBy } from '../../../src/policy/settings/profiles';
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

test('an import leaves no site without its profile, and replaces none that a policy uses', () => {
  const sites = [{ origin: 'https://chat.example', profile: 'ours' }];
  const current = { ...defaultSettings(), sites, profiles: [profile('ours')] };
  const importing =
    (fields, policy = NO_POLICY) =>
    () =>
      checkProfiles({ ...current, ...fields }, current, policy);
  expect(importing({ profiles: [] })).toThrow('https://chat.example uses the app profile "ours"');
  expect(importing({ sites: [{ ...sites[0], profile: 'gone' }] })).toThrow('"gone"');
  expect(importing({ sites: [{ ...sites[0], profile: 'khoj' }], profiles: [] })).not.toThrow();
  const policy = { ...NO_POLICY, sites: [{ origin: 'https://work.example', profile: 'khoj' }] };
  expect(importing({ profiles: [profile('ours'), profile('khoj')] }, policy)).toThrow('cannot be replaced');
});

test.each([
  ['https://perplexity.ai', 'https://www.perplexity.ai'],
  ['https://www.claude.ai', 'https://claude.ai'],
  ['http://chatgpt.com', 'https://chatgpt.com'],
  ['https://deepseek.com', 'https://chat.deepseek.com'],
  ['https://www.perplexity.ai', undefined],
  ['https://mail.google.com', undefined],
  ['http://localhost:3000', undefined],
])('someone who names %s is offered %s', (origin, offered) => {
  expect(chatMeantBy(origin, allProfiles([]))?.origin).toBe(offered);
});
