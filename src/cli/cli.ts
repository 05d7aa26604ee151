#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import { description, version } from '../../package.json';
import { visibleLines } from '../library/visible';

/** Only the command that was named is loaded, so none pays for another's imports. */
const COMMANDS: Record<string, () => Promise<Command>> = {
  check: async () => (await import('./commands/check')).checkCommand(),
  scan: async () => (await import('./commands/scan')).scanCommand(),
  rules: async () => (await import('./commands/rules')).rulesCommand(),
  audit: async () => (await import('./commands/audit')).auditCommand(),
  demo: async () => (await import('./commands/demo')).demoCommand(),
  gate: async () => (await import('./commands/gate')).gateCommand(),
  run: async () => (await import('./commands/run')).runCommand(),
  path: async () => (await import('./commands/path')).pathCommand(),
};

const EXIT_CANNOT_RUN = 2;

function throwInsteadOfExiting(command: Command): void {
  command.exitOverride().showHelpAfterError('(add --help for usage)');
  command.commands.forEach(throwInsteadOfExiting);
}

async function main(): Promise<void> {
  const program = new Command('sluice').description(description).version(version);
  const named = Object.entries(COMMANDS).find(([name]) => name === process.argv[2]);
  for (const load of named ? [named[1]] : Object.values(COMMANDS)) program.addCommand(await load());
  throwInsteadOfExiting(program);
  await program.parseAsync();
}

// A reader that has gone away (`| head`) is no failure worth a trace, but the rest was not judged.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') console.error(`sluice: cannot write the output: ${error.message}`);
  process.exit(error.code === 'EPIPE' ? 1 : EXIT_CANNOT_RUN);
});

main().catch((error: unknown) => {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : EXIT_CANNOT_RUN;
    return;
  }
  console.error(`sluice: ${visibleLines(error instanceof Error ? error.message : String(error))}`);
  process.exitCode = EXIT_CANNOT_RUN;
});
