import { afterEach, expect, it, vi } from 'vitest';
import { pdfOf } from '../../harness/documents';

afterEach(() => vi.unstubAllGlobals());

it('reads a file that comes in parts', async () => {
  const listen = vi.fn();
  vi.stubGlobal('addEventListener', listen);
  const answer = new Promise((resolve, reject) => {
    vi.stubGlobal('postMessage', resolve);
    vi.stubGlobal('reportError', reject);
  });
  await import('../../../src/documents/reader-thread');
  const [[, receive]] = listen.mock.calls;
  const file = pdfOf([{ lines: ['Some text'] }]);
  for (let at = 0; at < file.length; at += 100)
    receive({ data: { bytes: file.subarray(at, at + 100).toString('base64') } });
  receive({ data: { name: 'a.pdf' } });
  expect(await answer).toEqual({ reading: { text: 'Some text\n' } });
});
