import { join } from 'node:path';
import { SEARCH_PREFIX } from '../scrape/searches';
import { yamlText } from './add-to-yaml';
import { type SetupRequest, step } from './setup-plan';

/** Khoj keeps these settings in its database, so there is no file to write. */
export function setUpKhoj({ stateDir, url, token }: SetupRequest): string[] {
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
