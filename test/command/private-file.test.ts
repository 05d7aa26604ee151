import { expect, test } from 'vitest';
import { docxOf, lockedPdf, paragraph, pdfOf } from '../harness/documents';
import { filesIn, runSluice } from './run-sluice';

const NOTE = '王秀英的糖尿病复查安排在下周三';
const cwd = filesIn({
  'note.txt': NOTE,
  'notepad.txt': Buffer.from(`\ufeff${NOTE}`, 'utf16le'),
  'note.pdf': pdfOf([{ lines: [NOTE] }]),
  'note.docx': docxOf(paragraph(NOTE)),
  'other.pdf': pdfOf([{ lines: ['Nothing of the kind'] }, {}]),
  'gbk.txt': Buffer.from('cdf5d0e3d3a2', 'hex'),
  'cyrillic.txt': Buffer.from('c8e2e0ede0', 'hex'),
  'unmarked.txt': Buffer.from('Notes', 'utf16le'),
  'wide.txt': Buffer.from('fffe000061000000', 'hex'),
  'binary.dat': Buffer.from('7f454c4602010100', 'hex'),
  'locked.pdf': lockedPdf(),
  'scan.pdf': pdfOf([{}]),
});
const check = (file: string) =>
  runSluice(
    ['check', '--json', '--mode', 'relaxed', '--private-file', file, `https://example.net/?d=${NOTE}`],
    { cwd },
  );

test.each(['note.txt', 'notepad.txt', 'note.pdf', 'note.docx'])('a copy from %s is blocked', (file) => {
  const { stdout, stderr } = check(file);
  expect([JSON.parse(stdout).verdict, stderr]).toEqual(['block', '']);
});

test('a document with a page without text is used, and named', () => {
  const { stdout, stderr } = check('other.pdf');
  expect(JSON.parse(stdout).verdict).not.toBe('block');
  expect(stderr).toContain('other.pdf was read in part');
});

test.each([
  ['gbk.txt', 'Save it as UTF-8'],
  ['cyrillic.txt', 'Save it as UTF-8'],
  ['unmarked.txt', 'not text in UTF-8'],
  ['wide.txt', 'not text in UTF-8'],
  ['binary.dat', 'not text in UTF-8'],
  ['locked.pdf', 'it is encrypted'],
  ['scan.pdf', 'such as scans'],
])('%s is refused', (file, cause) => {
  expect(check(file)).toEqual({
    status: 2,
    stdout: '',
    stderr: expect.stringMatching(`${file}: .*${cause}`),
  });
});
