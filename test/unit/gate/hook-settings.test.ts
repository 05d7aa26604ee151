import fc from 'fast-check';
import { parse } from 'jsonc-parser';
import { expect, test } from 'vitest';
import { withHooks } from '../../../src/gate/setup/hook-settings';

const group = (command: string) => ({ hooks: [{ type: 'command', command }] });
const isOurs = (hook) => hook?.command?.startsWith('sluice') ?? false;
const add = (text: string, command = 'sluice 1') =>
  withHooks(text, { Before: group(command), Prompt: group(command) }, isOurs);
const read = (text: string) => parse(text.replace(/^\uFEFF/, ''), [], { allowTrailingComma: true });
const MINE = {
  model: 'é',
  hooks: { Before: [{ matcher: 'Bash', ...group('lint') }], Stop: [group('ring')] },
};

test.each([
  ['two spaces', JSON.stringify(MINE, null, 2)],
  ['tabs', JSON.stringify(MINE, null, '\t')],
  ['one line', JSON.stringify(MINE)],
  ['a byte order mark and CRLF', `\uFEFF${JSON.stringify(MINE, null, 4).replaceAll('\n', '\r\n')}\r\n`],
  ['comments', `// mine\n${JSON.stringify(MINE, null, 2).replace('"é",', '"é", /* the best */')}`],
  ['a trailing comma', JSON.stringify(MINE, null, 2).replace(/\n\}$/, ',\n}')],
])('settings with %s get the hooks once, and lose only those again', (_name, text) => {
  const added = add(text);
  const hooks = {
    ...MINE.hooks,
    Before: [...MINE.hooks.Before, group('sluice 1')],
    Prompt: [group('sluice 1')],
  };
  expect(read(added)).toEqual({ ...MINE, hooks });
  for (const part of text.match(/^\uFEFF|\/\/ mine|\/\* the best \*\//g) ?? []) expect(added).toContain(part);
  expect(/[^\r]\n/.test(added) && text.includes('\r')).toBe(false);
  expect(add(added)).toBe(added);
  expect(read(withHooks(added, {}, isOurs))).toEqual(MINE);
});

test.each(['', '\n', '{}', '{"hooks": {}}', '{"hooks": {"Before": [], "enabled": true}}'])(
  '%j gets them too',
  (text) => {
    expect(JSON.parse(add(text)).hooks).toMatchObject({
      Before: [group('sluice 1')],
      Prompt: [group('sluice 1')],
    });
  },
);

test('comments stay, wherever they stand', () => {
  const shared = { hooks: [...group('sluice 0').hooks, ...group('lint').hooks, ...group('sluice 0').hooks] };
  const files = [
    [add(JSON.stringify(MINE)), MINE],
    [add('{}'), {}],
    [
      JSON.stringify({ hooks: { Before: [group('sluice 1'), shared] }, a: 1 }),
      { hooks: { Before: [group('lint')] }, a: 1 },
    ],
  ];
  const gaps = fc.array(fc.constantFrom('', '', ' ', '\n  ', '/* N, */', ' // N, "x"\n'), {
    minLength: 150,
    maxLength: 150,
  });
  fc.assert(
    fc.property(fc.constantFrom(...files), gaps, ([file, rest], between) => {
      const tokens: string[] = file.match(/"[^"]*"|\S/g);
      const text = tokens.map((token, at) => token + between[at].replace('N', `note ${at}`)).join('');
      const removed = withHooks(text, {}, isOurs);
      expect(removed.match(/note \d+/g)).toEqual(text.match(/note \d+/g));
      expect(read(removed)).toEqual(rest);
    }),
    { seed: 1, numRuns: 200 },
  );
});

test.each([
  '{\n  "model": "opus" // the best\n}\n',
  '{\n  "model": "opus"\n  // "theme": "dark"\n}\n',
  '{\n  // the best\n  "model": "opus",\n}\n',
])('%j is the same after adding and removing', (text) => {
  expect(withHooks(add(text), {}, isOurs)).toBe(text);
});

test("an older hook is replaced in its place, and one among the person's own is taken from there", () => {
  const shared = { hooks: [...group('lint').hooks, ...group('sluice 0').hooks] };
  const text = JSON.stringify({ hooks: { Before: [group('sluice 0'), shared, group('sluice 0')] } });
  expect(JSON.parse(add(text, 'sluice 2')).hooks.Before).toEqual([group('sluice 2'), group('lint')]);
});

test.each([
  ['{\n"model": }', 'line 2'],
  ['[]', 'not a JSON object'],
  ['{"hooks": []}', '"hooks" is not an object'],
  ['{"hooks": {"Before": {}}}', '"hooks.Before" is not a list'],
  ['{"hooks": {}, "hooks": {}}', 'a key twice'],
])('%j is refused', (text, message) => {
  expect(() => add(text)).toThrow(message);
});
