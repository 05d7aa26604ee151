import { createServer } from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { Searches } from '../../../src/gate/scrape/searches';
import { parseConfig } from '../../../src/gate/state/config';
import { listen } from '../../harness/loopback';

const ECHO = 'https://pages.example/echo';
const page = (urls: string[]) =>
  `<article class="result">${urls.map((url) => `<a href="${url}"></a>`).join('')}</article>`;

test('the echo of a query is no source, although the record was started afresh while it was searched', async () => {
  const many = Array.from({ length: 20_000 }, (_, at) => `https://many.example/${at}`);
  let answerEcho = () => {};
  const server = await listen(
    createServer(({ url }, response) => {
      if (url.includes('echo')) answerEcho = () => response.end(page([ECHO]));
      else response.end(page(url.includes('many') ? many : ['https://pages.example/found']));
    }),
  );
  onTestFinished(() => server.close());
  const { scrape } = parseConfig({ scrape: { searxng: `http://127.0.0.1:${server.port}` } });
  const searches = new Searches();
  const search = (query: string) =>
    searches.relay(
      { path: `/search?q=${query}`, app: 'khoj', signal: new AbortController().signal },
      { check: async () => ({ verdict: 'allow' }) },
      scrape,
    );
  const slow = search('pages.example/echo');
  await search('many');
  await search('otters');
  answerEcho();
  await slow;
  expect([searches.listed('https://pages.example/found'), searches.listed(ECHO)]).toEqual([true, false]);
});
