import { existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { isDeepStrictEqual, parseEnv } from 'node:util';
import source from '../../../integrations/deerflow/sluice_guardrail.py?raw';
import { addToYaml, readYaml, yamlText } from '../../gate/setup/add-to-yaml';
import {
  type Integration,
  type SetupRequest,
  serverEntry,
  step,
  TOKEN_IN_CONTAINER,
} from '../../gate/setup/setup-plan';
import { writeAtomically } from '../../gate/state/state-dir';

const MODULE = 'sluice_guardrail';

export const deerflow: Integration = {
  options: ['docker', 'appDir'],
  setUp,
  proxyStep: ({ name, args }) =>
    step(
      "In DeerFlow's extensions_config.json, this:",
      serverEntry(name, args, { enabled: true, type: 'stdio' }),
    ),
};

function setUp({ stateDir, url, tokenFile, docker, appDir }: SetupRequest): string[] {
  if (appDir && !existsSync(join(appDir, 'backend'))) {
    throw new Error(`${appDir} is not a DeerFlow checkout: it has no backend directory`);
  }
  // DeerFlow runs with its backend directory on the module path.
  const file = join(appDir ? join(appDir, 'backend') : join(stateDir, 'hooks'), `${MODULE}.py`);
  writeAtomically(file, source, 0o644);
  const steps = [`Wrote the provider to ${file}.`];
  if (!appDir && !docker) steps.push("Copy it into DeerFlow's backend directory.");

  const config = { url, token_file: docker ? TOKEN_IN_CONTAINER : tokenFile };
  const guardrails = {
    enabled: true,
    fail_closed: true,
    provider: { use: `${MODULE}:SluiceProvider`, config },
  };
  const section = yamlText({ guardrails });
  const files = appDir ? settingsFiles(appDir) : [];
  for (const [settings, when] of files) {
    const present = readYaml(settings) as { guardrails?: unknown } | undefined;
    const named = `${settings}, which DeerFlow reads ${when}`;
    if (isDeepStrictEqual(present?.guardrails, guardrails)) steps.push(`It is already in ${named}.`);
    else if (present && addToYaml(settings, { guardrails }))
      steps.push(`Added a guardrails section to ${named}.`);
    else steps.push(step(`Make this the guardrails section of ${named}:`, section));
  }
  if (files.length === 0) {
    const found = appDir ? `${appDir} has no config.yaml yet, so nothing is gated. ` : '';
    steps.push(step(`${found}Make this the guardrails section of DeerFlow's config.yaml:`, section));
  }

  if (docker) {
    const mounts = [`${file}:/app/backend/${MODULE}.py:ro`, `${tokenFile}:${TOKEN_IN_CONTAINER}:ro`];
    steps.push(
      step(
        "Add these to the gateway service's volumes, in docker/docker-compose-dev.yaml if you use " +
          '`make docker-start`, or in docker/docker-compose.yaml if you use `make up`:',
        yamlText(mounts),
      ),
    );
  }
  return [...steps, 'Restart DeerFlow. Its `make setup` writes config.yaml anew, so repeat this after it.'];
}

/** Each settings file that DeerFlow may read, and when. It depends on how it is started, so all must name the gate. */
function settingsFiles(appDir: string): [file: string, when: string][] {
  const backend = join(appDir, 'backend');
  const dotFiles = [appDir, backend].map((folder) => join(folder, '.env')).filter((file) => existsSync(file));
  const environments = [process.env, ...dotFiles.map((file) => parseEnv(readFileSync(file, 'utf8')))];
  const namedBy = (variable: string, file = ''): [string, string][] =>
    environments.flatMap((environment) => {
      const path = (environment as NodeJS.ProcessEnv)[variable];
      return path ? [[resolve(backend, path, file), `because of ${variable}`]] : [];
    });
  const named = [...namedBy('DEER_FLOW_CONFIG_PATH'), ...namedBy('DEER_FLOW_PROJECT_ROOT', 'config.yaml')];
  const all: [string, string][] = [
    ...named,
    [join(appDir, 'config.yaml'), named.length > 0 ? 'otherwise' : 'when it is started from its top folder'],
    [join(backend, 'config.yaml'), 'when it is started from its backend folder'],
  ];
  return all.filter(([file], at) => existsSync(file) && all.findIndex(([other]) => other === file) === at);
}
