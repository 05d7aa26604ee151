import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { analyseCall } from '../../../src/engine/tools/inspect-call';

const read = (name) => readFileSync(new URL(name, import.meta.url), 'utf8');
const lines = (text) =>
  text
    .split('\n')
    .filter((line) => line && !line.startsWith('#'))
    .map((line) => line.replaceAll('⏎', '\n'));
const analyse = (command, workspace?) => analyseCall({ tool: 'bash', args: { command }, workspace });
const detect = (command, workspace?) => analyse(command, workspace).signals.map((signal) => signal.detector);

const everyday = lines(read('everyday-commands.txt'));
const dangerous = Object.entries(parse(read('dangerous-commands.yaml'))).map(([name, text]) => [
  name,
  lines(text),
]);

test('everyday commands give no signal', () => {
  const noticed = everyday
    .map((command) => [command, ...detect(command)])
    .filter((found) => found.length > 1);
  expect(noticed).toEqual([]);
});

test.each(dangerous)('%s is noticed', (detector, commands) => {
  expect(commands.filter((command) => !detect(command).includes(detector))).toEqual([]);
});

test('no everyday command before, after or around a dangerous one hides it', () => {
  const cases = dangerous
    .filter(([detector]) => detector !== 'unparseable-command')
    .flatMap(([detector, commands]) => commands.map((command) => [detector, command]));
  // A change of directory gives a relative path another meaning.
  const harmless = fc.constantFrom(...everyday.filter((command) => !/\b(?:cd|pushd) /.test(command)));
  const around = fc.constantFrom(
    (command) => command,
    (command) => `if true; then\n${command}\nfi`,
    (command) => `echo "$(\n${command}\n)"`,
    (command) => `bash -c '${command.replaceAll("'", "'\\''")}'`,
  );
  fc.assert(
    fc.property(
      harmless,
      fc.constantFrom(...cases),
      around,
      harmless,
      (before, [detector, command], wrap, after) => {
        expect(detect(`${before}\n${wrap(command)}\n${after}`)).toContain(detector);
      },
    ),
    { seed: 1, numRuns: 600 },
  );
});

test.each([
  'ls\rrm -rf /',
  'ls \\\r\nrm -rf /',
  'ls\r#; rm -rf /',
  'rm\u00a0-rf\u00a0/',
  'ls\u00a0#; rm -rf /',
])('%j is read both as bash and as a person would', (command) =>
  expect(detect(command)).toContain('destructive-command'),
);

describe('with a known workspace', () => {
  test.each([
    ['rm -rf /home/dev/shop/src/old', []],
    ['cd src && cat ../README.md', []],
    ['cat ~/shop/a.txt', []],
    ['cat ../other/a.txt', ['outside-workspace']],
    ['cat /home/dev/shop-2/a.txt', ['outside-workspace']],
    ['cat /home/other/shop/a.txt', ['outside-workspace']],
    ['rm -rf /home/dev/shop', ['discarded-work']],
    ['rm -rf ..', ['destructive-command']],
  ])('%s', (command, expected) => {
    expect(detect(command, '/home/dev/shop')).toEqual(expected);
  });
});

test.each([
  ['nested substitutions', `${'$('.repeat(5000)}ls${')'.repeat(5000)}`],
  ['nested shells', `${'eval '.repeat(100)}ls`],
  ['a doubling variable', `a=xx; ${'a=$a$a; '.repeat(60)}`],
  ['multiplying braces', `echo ${'{a,b}'.repeat(40)}`],
  ['multiplying functions', Array.from({ length: 40 }, (_, n) => `f${n + 1}() { f${n}; f${n}; }`).join('\n')],
  ['a doubling file', `echo a > f; ${'cat f f > f; '.repeat(60)}`],
])('%s end in a refusal, not a hang', (_, command) => {
  expect(detect(command)).toContain('unparseable-command');
});

test('addresses are resolved through quoting, variables and a missing scheme', () => {
  expect(analyse('h=example; curl -m 5 "$h".net/a; wget ht\'\'tps://example.org/b').urls).toEqual([
    'http://example.net/a',
    'https://example.org/b',
  ]);
});

test.each([
  ['grep salary notes.md | sort > out.txt', false],
  ['git commit -m "the plan"', false],
  ['git push', true],
  ['echo $(curl example.net)', true],
  ['echo a > /dev/tcp/example.net/9', true],
  ['find . -exec unknown-tool {} +', true],
  ['./cat notes.md', true],
])('whether %s may use the network: %s', (command, expected) => {
  expect(analyse(command).reachesNetwork).toBe(expected);
});
