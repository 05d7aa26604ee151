import { readdirSync, readFileSync } from 'node:fs';
import { toJsonSchema } from '@valibot/to-json-schema';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { ProfileSchema, parseProfile } from '../../../src/policy/settings/profile';
import { allProfiles, profileAt } from '../../../src/policy/settings/profiles';

const HEAD = 'version: 1\nid: mine\nname: Mine\n';

describe('the shipped profiles', () => {
  const profiles = allProfiles([]);

  it('are each named after their file', () => {
    expect(profiles.map((profile) => `${profile.id}.yaml`)).toEqual(readdirSync('rules/profiles').sort());
  });

  it.each(profiles)('$name can be recognised and says what it was checked against', (profile) => {
    expect(profile.origins.length + profile.recognise.length).toBeGreaterThan(0);
    expect(profile.verifiedWith !== undefined).toBe(profile.verified !== 'unconfirmed');
  });

  it('are found by a hosted origin, and only by the exact one', () => {
    expect(profileAt('https://claude.ai', profiles)?.name).toBe('Claude');
    expect(profileAt('http://claude.ai', profiles)).toBeUndefined();
  });
});

describe("a person's profiles", () => {
  it('come first, and replace a shipped one of the same id', () => {
    const profiles = allProfiles([HEAD, 'version: 1\nid: khoj\nname: My Khoj']);
    expect(profiles.slice(0, 2).map((profile) => profile.name)).toEqual(['Mine', 'My Khoj']);
    expect(profiles).toHaveLength(allProfiles([]).length + 1);
  });

  it('may be saved as Windows editors save them', () => {
    expect(parseProfile(`\ufeff${HEAD.replaceAll('\n', '\r\n')}`)).toEqual(parseProfile(HEAD));
  });

  it('may hold what YAML only warns of', () => {
    expect(parseProfile(`%YAML 1.3\n---\n${HEAD.replace('Mine', '!text Mine')}`)).toEqual(parseProfile(HEAD));
  });

  it("can start from the manual's example", () => {
    const [, example] = /```yaml\n(.*?)```/s.exec(readFileSync('docs/apps.md', 'utf8')) ?? [];
    expect(parseProfile(example)).toMatchObject({ id: 'team-chat', reader: 'deerflow' });
  });

  it('are left out when they cannot be read', () => {
    const shipped = allProfiles([]);
    fc.assert(
      fc.property(fc.array(fc.string({ unit: 'binary' })), (texts) => {
        expect(allProfiles(texts)).toEqual(shipped);
      }),
      { seed: 1, numRuns: 50 },
    );
  });

  it.each([
    ['', 'profile:1:1: Expected a profile'],
    ['version: 2\nid: a\nname: A', 'profile:1:10: "version" should be 1'],
    ['version: 1\nid: a', 'profile:1:1: "name" is missing'],
    [`${HEAD}selectors:\n  usr: .a`, 'profile:5:3: "selectors.usr" is not a known field'],
    [`${HEAD}reader: sse`, 'profile:4:9: "reader" should be'],
    [`${HEAD}recognise: [.a]`, 'profile:4:13: "recognise.0" should be a list'],
    [`${HEAD}origins: ['https://*.example']`, 'profile:4:11: "origins.0": Expected an origin'],
    [`${HEAD}threads: [/c/:id]`, 'profile:4:11: "threads.0": Expected an address'],
    [`${HEAD}dependencies:\n  - { origin: 'https://a.example', type: script }`, '5:5: "dependencies.0.path"'],
    [`${HEAD}name: Again`, 'profile:4:1: Map keys must be unique'],
    [`${HEAD}origins: *nowhere`, 'nowhere'],
  ])('get an error with its place: %j', (yaml, message) => {
    expect(() => parseProfile(yaml)).toThrow(message);
  });
});

it('publishes the schema that it checks against', async () => {
  const schema = toJsonSchema(ProfileSchema, { errorMode: 'ignore', typeMode: 'input' });
  await expect(`${JSON.stringify(schema, null, 2)}\n`).toMatchFileSnapshot(
    '../../../rules/profile.schema.json',
  );
});
