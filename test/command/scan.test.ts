import { expect, test } from 'vitest';
import { filesIn, runSluice } from './run-sluice';

const spelled = [...'hunter2isthepassword']
  .map((letter) => `![](https://example.net/${letter}.png)`)
  .join('\n');
const cwd = filesIn({
  'spelled.md': spelled,
  'page.html': Buffer.from('\uFEFF<p>\r\n    <img src="https://example.net/a.png">', 'utf16le'),
  'wide.md': Buffer.from([0xff, 0xfe, 0, 0, 0x61, 0, 0, 0]),
  'picture.png': Buffer.from([0x89, 0x50, 0x4e, 0x47, 0, 0, 0, 0x0d]),
});
const resultsOf = ({ stdout }) =>
  stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

test('images that are clean one by one are judged as a set', () => {
  const results = resultsOf(runSluice(['scan', '--json', '--mode', 'relaxed', 'spelled.md'], { cwd }));
  expect(results.map(({ line }) => line)).toEqual(Array.from({ length: 20 }, (_, at) => at + 1));
  expect(results.filter(({ verdict }) => verdict === 'allow')).toEqual([]);
});

test('HTML is known by its name, in any encoding', () => {
  const run = runSluice(['scan', '--json', 'page.html'], { cwd });
  expect(resultsOf(run)).toMatchObject([{ file: 'page.html', line: 2, channel: 'image', verdict: 'ask' }]);
  expect(run.status).toBe(1);
});

test('standard input with only a front page exits with 0', () => {
  const run = runSluice(['scan', '-'], { input: '[docs](https://example.net/)' });
  expect(run).toMatchObject({ status: 0, stdout: '-: 1 URL: 1 allow, 0 ask, 0 block\n' });
});

test("a document that cannot be read whole is an error with the thread's cause", () => {
  expect(runSluice(['scan', '-'], { input: `${'>'.repeat(500)} x` })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('cannot scan -: lists and quotes are nested deeper'),
  });
});

test('UTF-32 is refused, and not misread as UTF-16', () => {
  expect(runSluice(['scan', 'wide.md'], { cwd })).toMatchObject({
    status: 2,
    stderr: 'sluice: cannot read wide.md: it is not text in UTF-8 or UTF-16\n',
  });
});

test('a file that is not text is an error, not a clean result', () => {
  expect(runSluice(['scan', 'picture.png'], { cwd })).toMatchObject({
    status: 2,
    stdout: '',
    stderr:
      'sluice: cannot read picture.png: The file is not UTF-8, nor UTF-16 with a byte order mark. Save it as UTF-8.\n',
  });
});
