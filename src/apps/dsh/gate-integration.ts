import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import source from '../../../integrations/dsh/sluice-gate.mjs?raw';
import { addToYaml, readYaml, yamlText } from '../../gate/setup/add-to-yaml';
import {
  DOCKER_HOST,
  type Integration,
  type SetupRequest,
  step,
  TOKEN_IN_CONTAINER,
} from '../../gate/setup/setup-plan';
import { writeAtomically } from '../../gate/state/state-dir';
import { shellWord } from '../../library/shell-word';

const ID = 'sluice-gate';
const PLUGIN_IN_CONTAINER = `/opt/sluice/${ID}.mjs`;

export const dsh: Integration = { options: ['docker', 'appDir'], setUp };

function setUp({ stateDir, url, tokenFile, docker, appDir }: SetupRequest): string[] {
  const file = join(appDir ?? join(stateDir, 'hooks'), `${ID}.mjs`);
  writeAtomically(file, source, 0o644);
  const steps = [`Wrote the plugin to ${file}.`];

  const config = { url, tokenFile: docker ? TOKEN_IN_CONTAINER : tokenFile };
  const patch = { insert: [{ id: ID, name: docker ? PLUGIN_IN_CONTAINER : file, config }] };
  const settings = appDir && join(appDir, 'cordis.patch.yml');
  const present = [settings ? readYaml(settings) : []].flat();
  const hasOther = JSON.stringify(present).includes(`"id":"${ID}"`);
  if (present.some((each) => isDeepStrictEqual(each, patch))) {
    steps.push(`${settings} already loads it.`);
  } else if (settings && !hasOther && addToYaml(settings, [patch])) {
    steps.push(`Added it to ${settings}.`);
  } else {
    const place = settings ?? '$DSH_HOME/cordis.patch.yml';
    steps.push(step(`Put this in ${place}, in place of any earlier ${ID} entry:`, yamlText([patch])));
  }

  if (docker) {
    const flags = [
      `--add-host ${DOCKER_HOST}:host-gateway`,
      `-v ${shellWord(`${file}:${PLUGIN_IN_CONTAINER}:ro`)}`,
      `-v ${shellWord(`${tokenFile}:${TOKEN_IN_CONTAINER}:ro`)}`,
    ];
    steps.push(step('Add to its "docker run":', flags.join(' \\\n')));
  }
  return [...steps, 'Restart DeepSeek Harness.'];
}
