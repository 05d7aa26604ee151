import { Command, Option } from 'commander';
import type { DemoOptions } from '../../demo/run-demo';
import { SCENES } from '../../demo/scenes';

const HEADLESS = `
With no display, or with --headless, each scene is played without Sluice and with it.
Exit status: 0 if every attack leaked without Sluice and none with it, 1 otherwise, 2 if it cannot run.`;

export function demoCommand(): Command {
  return new Command('demo')
    .description('open a browser with Sluice on a demo chat that is under attack')
    .option('--headless', 'play the scenes and print what reached the attacker')
    .addOption(new Option('--browser <name>', 'the browser to use').choices(['chromium', 'firefox']))
    .addOption(new Option('--scene <name>', 'play this scene').choices(SCENES.map((scene) => scene.id)))
    .addOption(new Option('--markdown <file>', "play this file as the model's answer").conflicts('scene'))
    .option('--screenshots <dir>', 'where a headless run saves its screenshots (default: a temporary folder)')
    .addHelpText('after', HEADLESS)
    .action(async (options: DemoOptions) => {
      // Puppeteer is large, and `sluice --help` should not wait for it.
      const { runDemo } = await import('../../demo/run-demo');
      if (!(await runDemo(options))) process.exitCode = 1;
    });
}
