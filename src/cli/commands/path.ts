import { Command, Option } from 'commander';
import { BROWSERS, type BrowserName, extensionPath } from '../../library/extension-path';

const HOW_TO_LOAD = `
To load it:
  Chrome   chrome://extensions, Developer mode, "Load unpacked", choose the directory
  Firefox  about:debugging, This Firefox, "Load Temporary Add-on", choose its manifest.json`;

export function pathCommand(): Command {
  return new Command('path')
    .description('print the directory of the built extension')
    .addOption(
      new Option('--browser <name>', 'the browser to load it in').choices(BROWSERS).default('chrome'),
    )
    .addHelpText('after', HOW_TO_LOAD)
    .action(({ browser }: { browser: BrowserName }) => console.log(extensionPath(browser)));
}
