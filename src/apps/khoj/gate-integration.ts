import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { SEARCH_PREFIX } from '../../gate/scrape/searches';
import { yamlText } from '../../gate/setup/add-to-yaml';
import {
  commandPath,
  type Integration,
  type ProxyLaunch,
  type SetupRequest,
  step,
} from '../../gate/setup/setup-plan';
import { writeAtomically } from '../../gate/state/state-dir';

export const khoj: Integration = { options: ['docker'], setUp, proxyStep };

/** Khoj keeps these settings in its database, so there is no file to write. */
function setUp({ stateDir, url, token }: SetupRequest): string[] {
  return [
    step(
      "In Khoj's admin panel (/server/admin), add a web scraper:",
      `Name     Sluice\nType     Firecrawl\nApi key  ${token}\nApi url  ${url}`,
    ),
    'Under "Server chat settings", add an entry if there is none, and choose it as the web scraper. Otherwise Khoj may read a page by itself while the gate is down.',
    step(
      `Let Khoj search through the gate, so that reading a search result does not ask. Put the address of your SearXNG server, as the gate reaches it, in ${join(stateDir, 'gate.yaml')}, and restart the gate:`,
      yamlText({ scrape: { searxng: 'http://127.0.0.1:42113' } }),
    ),
    step(
      'Restart Khoj with this variable, and without the key of another search provider, which it would prefer:',
      `KHOJ_SEARXNG_URL=${url.replace('//', `//khoj:${token}@`)}${SEARCH_PREFIX}`,
    ),
  ];
}

/** Khoj takes a script's path and no arguments. The script runs both as CommonJS and as a module. */
function proxyStep({ name, args, stateDir }: ProxyLaunch): string {
  const launcher = join(stateDir, 'hooks', `mcp-${name}.js`);
  const script = [
    '// Starts an MCP server behind the Sluice gate. "sluice gate setup proxy" wrote it.',
    `process.argv.splice(1, Infinity, ...${JSON.stringify(args)});`,
    `import(${JSON.stringify(pathToFileURL(commandPath()).href)});`,
  ];
  // A server's arguments may hold a key, so this file is private.
  writeAtomically(launcher, `${script.join('\n')}\n`);
  return step(
    "In Khoj's admin panel (/server/admin), add an MCP server:",
    `Name  ${name}\nPath  ${launcher}`,
  );
}
