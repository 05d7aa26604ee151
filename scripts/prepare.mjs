import { realpathSync } from 'node:fs';
import { ensureDependencies } from './setup/dependencies.mjs';
import { npmRun, ROOT } from './setup/run.mjs';

/**
 * npm runs `prepare` when it packs, when it installs from git, and also after `npm ci` in a checkout. There,
 * `npm test` and `npm start` build what they need, so a build would be wasted.
 */
function isInstallInCheckout() {
  const { npm_command: command, npm_config_local_prefix: project, npm_config_global: global } = process.env;
  const installs = /^(?:ci|install|install-test|install-ci-test|update)$/.test(command ?? '');
  return (
    installs && global !== 'true' && project !== undefined && realpathSync(project) === realpathSync(ROOT)
  );
}

if (!isInstallInCheckout()) {
  // These describe the outer npm's job, and would send the inner one to the wrong directory.
  for (const name of ['global', 'prefix', 'local_prefix', 'dry_run'])
    delete process.env[`npm_config_${name}`];
  try {
    await ensureDependencies();
    await npmRun('build');
  } catch (error) {
    console.error(error.message);
    process.exitCode = 1;
  }
}
