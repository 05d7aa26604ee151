import { readdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Plugin } from 'vite';
import { parseProfile } from '../../src/policy/settings/profile';

const MODULE = 'virtual:sluice-profiles';
const DIRECTORY = 'rules/profiles';

/** Turns the shipped site profiles into data, so that a faulty one fails the build and none is parsed at start. */
export function profilesPlugin(): Plugin {
  return {
    name: 'sluice:profiles',
    resolveId: (id) => (id === MODULE ? `\0${MODULE}` : undefined),
    load(id) {
      if (id !== `\0${MODULE}`) return undefined;
      const names = readdirSync(DIRECTORY).filter((name) => name.endsWith('.yaml'));
      const profiles = names.sort().map((name) => {
        const file = join(DIRECTORY, name);
        this.addWatchFile(resolve(file));
        return parseProfile(readFileSync(file, 'utf8'), file);
      });
      return `export const shippedProfiles = ${JSON.stringify(profiles)};`;
    },
  };
}
