import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import source from '../../../integrations/deerflow/sluice_guardrail.py?raw';
import { writeAtomically } from '../state-dir';
import { addToYaml, readYaml, yamlText } from './add-to-yaml';
import { type SetupRequest, step, TOKEN_IN_CONTAINER } from './setup-plan';

const MODULE = 'sluice_guardrail';

export function setUpDeerFlow({ stateDir, url, tokenFile, docker, appDir }: SetupRequest): string[] {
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
  const settings = appDir && join(appDir, 'config.yaml');
  const present = settings ? (readYaml(settings) as { guardrails?: unknown } | undefined) : undefined;
  if (isDeepStrictEqual(present?.guardrails, guardrails)) {
    steps.push(`${settings} already uses it.`);
  } else if (settings && present && addToYaml(settings, { guardrails })) {
    steps.push(`Added a guardrails section to ${settings}.`);
  } else {
    steps.push(step("Make this the guardrails section of DeerFlow's config.yaml:", yamlText({ guardrails })));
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
  return [...steps, 'Restart DeerFlow.'];
}
