import { join } from 'node:path';
import { yamlText } from './add-to-yaml';
import { type SetupRequest, step } from './setup-plan';

/** Khoj keeps these settings in its database, so there is no file to write. */
export function setUpKhoj({ stateDir, url, token }: SetupRequest): string[] {
  return [
    step(
      "In Khoj's admin panel (/server/admin), add a web scraper:",
      `Name     Sluice\nType     Firecrawl\nApi key  ${token}\nApi url  ${url}`,
    ),
    'Under "Server chat settings", choose it as the web scraper. Otherwise Khoj may read a page by itself while the gate is down.',
    step(
      `Khoj does not say which conversation a read is for, so each one asks. To be asked only when there is evidence, put this in ${join(stateDir, 'gate.yaml')}:`,
      yamlText({ apps: { khoj: { mode: 'relaxed' } } }),
    ),
  ];
}
