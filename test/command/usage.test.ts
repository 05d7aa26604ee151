import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { version } from '../../package.json';
import { CLI, runSluice } from './run-sluice';

test('the built file runs by itself', () => {
  expect(execFileSync(CLI, ['--version'], { encoding: 'utf8' })).toBe(`${version}\n`);
});

test.each([
  [[], 'Usage: sluice'],
  [['check'], 'give either URLs, --command or --jsonl'],
  [['check', '--site', 'chat', 'https://example.net/'], 'such as https://chat.example'],
  [['pth'], 'Did you mean path?'],
  [['path', '--browser', 'lynx'], 'chrome, firefox'],
])('wrong usage %j exits with 2 and says why', (args, message) => {
  const { status, stdout, stderr } = runSluice(args);
  expect({ status, stdout }).toEqual({ status: 2, stdout: '' });
  expect(stderr).toContain(message);
});
