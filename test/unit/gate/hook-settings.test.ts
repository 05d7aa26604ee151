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
