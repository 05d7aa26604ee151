import { parseProfile } from '../../policy/settings/profile';
import { allProfiles } from '../../policy/settings/profiles';
import { DEFAULT_APP } from '../../policy/tools/gate-call';
import { policyForTool } from '../../policy/tools/tool-policy';
import type { CaseOptions } from '../../policy/verdict/judge-case';
import { readText } from '../read-input';

export interface CaseFlags {
  /** A shipped profile's id, or a file. */
  profile?: string;
  /** True for the gate's default policy, or else its configuration file. */
  toolPolicy?: string | true;
  app?: string;
}

export async function loadCaseOptions({
  profile,
  toolPolicy,
  app = DEFAULT_APP,
}: CaseFlags): Promise<CaseOptions> {
  return {
    profile: profile === undefined ? undefined : await loadProfile(profile),
    policyOf: toolPolicy === undefined ? undefined : await loadToolPolicy(toolPolicy, app),
  };
}

async function loadProfile(name: string): Promise<CaseOptions['profile']> {
  const shipped = allProfiles([]);
  if (/[./\\]/.test(name)) return parseProfile(await readText(name), name);
  const profile = shipped.find(({ id }) => id === name.toLowerCase());
  if (!profile)
    throw new Error(
      `There is no profile "${name}". Give a file, or one of ${shipped.map(({ id }) => id).join(', ')}.`,
    );
  return profile;
}

async function loadToolPolicy(file: string | true, app: string): Promise<CaseOptions['policyOf']> {
  const { parseConfig, policyFor, readConfig } = await import('../../gate/state/config');
  const { tools, unknownTools } = policyFor(file === true ? parseConfig({}) : readConfig(file), app);
  return (tool) => policyForTool(tool, tools, unknownTools);
}
