import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { flagsOf, nameOf } from '../proxy/upstream';
import { writeAtomically } from '../state/state-dir';
import { commandPath, type SetupRequest, step } from './setup-plan';

export function setUpProxy({ stateDir, server }: SetupRequest): string[] {
  if (!server)
    throw new Error('name the MCP server: "setup proxy -- COMMAND ARGS", or --url for an HTTP one');
  const name = nameOf(server);
  const wordsFor = (app: string): string[] => [
    ...[commandPath(), 'gate', 'proxy', '--state-dir', stateDir, '--app', app, '--name', name],
    ...flagsOf(server),
  ];
  const entry = (app: string, more: object = {}): string =>
    JSON.stringify(
      { mcpServers: { [name]: { ...more, command: process.execPath, args: wordsFor(app) } } },
      null,
      2,
    );

  // Khoj takes a script's path and no arguments. This text runs both as CommonJS and as a module.
  const launcher = join(stateDir, 'hooks', `mcp-${name}.js`);
  const script = [
    '// Starts an MCP server behind the Sluice gate. "sluice gate setup proxy" wrote it.',
    `process.argv.splice(1, Infinity, ...${JSON.stringify(wordsFor('khoj'))});`,
    `import(${JSON.stringify(pathToFileURL(commandPath()).href)});`,
  ];
  // A server's arguments may hold a key, so this file is private.
  writeAtomically(launcher, `${script.join('\n')}\n`);

  return [
    step(
      "In a client with an mcpServers file, put this in place of the server's entry, keeping its env:",
      entry('mcp'),
    ),
    step("In DeerFlow's extensions_config.json, this:", entry('deerflow', { enabled: true, type: 'stdio' })),
    step("In Khoj's admin panel (/server/admin), add an MCP server:", `Name  ${name}\nPath  ${launcher}`),
    'When the client first connects, it gets no tools until you accept their list, in the popup or with "sluice gate pins".',
  ];
}
