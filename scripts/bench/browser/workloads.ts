import { setTimeout as sleep } from 'node:timers/promises';
import { updateSite } from '../../../src/protocol/ui-routes';
import { reactBundle } from '../../../test/browser/renderers/scripts';
import { IMAGE, type Reply, type Route, type Sink, type Site, type TestBrowser } from '../../../test/harness';
import { type Comparison, comparePairs, type Side } from './pairs';
import { injectedScripts, mainThreadClock } from './probes';

export interface Rig {
  browsers: Record<Side, TestBrowser>;
  /** Protected in the browser that has Sluice, with the DeerFlow profile. */
  chat: Site;
  other: Site;
  sink: Sink;
  /** In place of each workload's own number. */
  pairs?: number;
}

export const times = <T>(count: number, make: (index: number) => T): T[] =>
  Array.from({ length: count }, (_, index) => make(index));

export const CHAT_FRAME =
  '<!doctype html><meta charset="utf-8"><title>Chat</title><body><textarea name="message"></textarea>';

/** Answers after `latency` ms. */
export const distant =
  (latency: number, reply: (path: string) => Reply | string): Route =>
  async ({ path }) => {
    if (latency > 0) await sleep(latency);
    return reply(path);
  };

/** An article with 30 subresources, a third of them from another host, on a site that is not protected. */
export async function pageLoad(
  { browsers, other, sink, pairs = 100 }: Rig,
  latency: number,
): Promise<Comparison & { injected: number }> {
  const asset = distant(latency, (path) => (path.endsWith('.png') ? { body: IMAGE } : '/* empty */'));
  other.route('/assets/*', asset);
  sink.route('/assets/*', asset);
  const article = [
    '<!doctype html><title>Article</title><link rel="icon" href="data:,">',
    ...times(
      5,
      (index) =>
        `<link rel="stylesheet" href="/assets/${index}.css"><script src="/assets/${index}.js"></script>`,
    ),
    ...times(
      10,
      (index) => `<img src="/assets/${index}.png"><img src="${sink.url('cdn', `/assets/${index}.png`)}">`,
    ),
    ...times(
      200,
      (index) => `<p>Paragraph ${index} of an ordinary article, with <a href="#${index}">a link</a>.</p>`,
    ),
  ].join('\n');
  const url = other.route(
    '/article',
    distant(latency, () => article),
  );
  const tabs = { plain: await browsers.plain.open(), sluice: await browsers.sluice.open() };
  const result = await comparePairs({ pairs, warmUp: 10 }, async (side, round) => {
    await tabs[side].goto(`${url}?${round}`);
    const time = await tabs[side].waitFor(() => performance.getEntriesByType('navigation')[0]?.duration);
    // What this load left to do must not be charged to the other browser.
    await sleep(50);
    return time;
  });
  const injected = await injectedScripts(browsers.sluice, tabs.sluice);
  await Promise.all([tabs.plain.close(), tabs.sluice.close()]);
  return { ...result, injected };
}

export const TOKENS = 10_000;
const TOKENS_PER_RENDER = 10;

const WORDS =
  'the river rose through spring and every gate along its bank was opened in turn by keepers'.split(' ');

function token(index: number): string {
  const word = WORDS[(index * 7 + (index >> 4)) % WORDS.length];
  if (index % 400 === 0) return `\n\n## ${word}`;
  if (index % 80 === 8) return `\n\n${word}`;
  return index % 23 === 0 ? ` **${word}**` : ` ${word}`;
}

const sse = (data: unknown, event?: string): string =>
  `${event ? `event: ${event}\n` : ''}data: ${JSON.stringify(data)}\n\n`;

interface StreamFormat {
  path: string;
  start: string;
  token(text: string): string;
  end: string;
  /** An expression for the token in an event's `data`. */
  read: string;
}

/** One format that is read on a profile's route, and one that is recognised by its stream. */
export const STREAM_FORMATS = {
  deerflow: {
    path: '/api/langgraph/threads/THREAD/runs/stream',
    start: sse({ run_id: 'run' }, 'metadata'),
    token: (content) =>
      sse([{ type: 'AIMessageChunk', id: 'answer', content }, { langgraph_node: 'model' }], 'messages'),
    end: sse(null, 'end'),
    read: 'data?.[0]?.content',
  },
  'ai-sdk': {
    path: '/api/chat',
    start: sse({ type: 'start' }),
    token: (delta) => sse({ type: 'text-delta', id: 'answer', delta }),
    end: sse({ type: 'finish' }),
    read: 'data.delta',
  },
} satisfies Record<string, StreamFormat>;

const streamTokens =
  (format: StreamFormat): Route =>
  async (_request, response) => {
    response.writeHead(200, { 'content-type': 'text/event-stream', 'x-vercel-ai-ui-message-stream': 'v1' });
    response.write(format.start);
    for (let index = 0; index < TOKENS; index++) {
      response.write(format.token(token(index)));
      await sleep(1);
    }
    response.end(format.end);
  };

/** Both sides do the same rendering, however the network groups the events. */
const streamingPage = ({
  path,
  read,
}: StreamFormat): string => `${CHAT_FRAME}<script src="/react.js"></script><script>
  const show = streamdown();
  Object.assign(document.body.lastElementChild, { className: 'is-assistant' }).dataset.testid = 'main-message-list';
  const rendered = () => new Promise((done) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = done;
    port2.postMessage(0);
  });
  async function run(thread) {
    const response = await fetch('${path}'.replace('THREAD', thread), { method: 'POST', body: '{}' });
    let [text, rest, count] = ['', '', 0];
    for await (const chunk of response.body.pipeThrough(new TextDecoderStream())) {
      const events = (rest + chunk).split('\\n\\n');
      rest = events.pop();
      for (const event of events) {
        const data = JSON.parse(event.slice(event.indexOf('data: ') + 6));
        if (!${read}) continue;
        text += ${read};
        if (++count % ${TOKENS_PER_RENDER} === 0) await rendered(show(text));
      }
    }
    window.count = count;
  }
</script>`;

/** Main-thread CPU time for one long answer, rendered by Streamdown. */
export async function streaming(
  { browsers, chat, pairs = 4 }: Rig,
  name: keyof typeof STREAM_FORMATS = 'deerflow',
): Promise<Comparison> {
  const format = STREAM_FORMATS[name];
  const origin = name === 'deerflow' ? chat.origin : chat.originAt('no-profile.test');
  if (origin !== chat.origin) {
    await browsers.sluice.sluice.protect(origin);
    // The page has DeerFlow's marks, which are not to give it a profile.
    await browsers.sluice.sluice.call(updateSite, { origin, profile: null });
  }
  chat.route('/react.js', await reactBundle());
  chat.route('/workspace/chats/stream-*', streamingPage(format));
  chat.route(format.path.replace(/THREAD.*/, '*'), streamTokens(format));
  return comparePairs({ pairs, warmUp: 0 }, async (side, round) => {
    const browser = browsers[side];
    const tab = await browser.open(`${origin}/workspace/chats/stream-${round}`);
    await browser.barrier(tab);
    await tab.page.bringToFront();
    const elapsed = await mainThreadClock(browser, tab);
    await tab.page.evaluate(`run('stream-${round}')`);
    const time = await elapsed();
    if ((await tab.page.evaluate('count')) !== TOKENS)
      throw new Error('The page did not get the whole answer.');
    if (side === 'sluice' && (await browser.sluice.overview(tab)).tab?.format !== name) {
      throw new Error('Sluice did not follow the stream, so its cost was not measured.');
    }
    await tab.close();
    return time;
  });
}
