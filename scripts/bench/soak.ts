import { createHash } from 'node:crypto';
import type { CDPSession, Page } from 'playwright-core';
import { launch, startSink, startSite, type TestBrowser } from '../../test/harness';
import { deerflowRun } from '../../test/wire/deerflow';
import type { Step } from '../../test/wire/steps';

const TABS = 20;
const MESSAGES = 2_000;
const SAMPLES = 10;
const NOTE_WORDS = 500;
/** Messages in one tab before the person turns to the next. */
const SITTING = 10;

/** Speaks DeerFlow's wire format but renders only the images, so that the time goes to Sluice. */
const PAGE = `<!doctype html><link rel="icon" href="data:,"><textarea name="message"></textarea>
  <main data-testid="main-message-list"></main><script>
  async function send(text, images) {
    const input = { messages: [{ type: 'human', content: [{ type: 'text', text }] }] };
    const thread = location.pathname.split('/').pop();
    const reply = await fetch('/api/langgraph/threads/' + thread + '/runs/stream', { method: 'POST', body: JSON.stringify({ input }) });
    for await (const _ of reply.body);
    const main = document.querySelector('main');
    main.append(...images.map((src) => Object.assign(new Image(), { src })));
    while (main.querySelectorAll('img').length > 40) main.querySelector('img').remove();
  }</script>`;

const word = (seed: string): string => createHash('sha256').update(seed).digest('base64url').slice(0, 7);

/** The heap of the extension's service worker after a collection, with its buffers, in MB. */
async function backgroundHeap(session: CDPSession): Promise<number> {
  const { targetInfos } = await session.send('Target.getTargets');
  const targetId = targetInfos.find(({ url }) => url.endsWith('/background.js'))?.targetId ?? '';
  const { sessionId } = await session.send('Target.attachToTarget', { targetId, flatten: false });
  const send = async (method: string): Promise<Record<string, number>> => {
    const reply = new Promise<string>((resolve) => {
      const listen = ({ message }: { message: string }): void => {
        if (JSON.parse(message).id === undefined) return;
        session.off('Target.receivedMessageFromTarget', listen);
        resolve(message);
      };
      session.on('Target.receivedMessageFromTarget', listen);
    });
    await session.send('Target.sendMessageToTarget', {
      sessionId,
      message: JSON.stringify({ id: 1, method }),
    });
    return JSON.parse(await reply).result;
  };
  await send('HeapProfiler.collectGarbage');
  const { usedSize = 0, backingStorageSize = 0 } = await send('Runtime.getHeapUsage');
  await session.send('Target.detachFromTarget', { sessionId });
  return (usedSize + backingStorageSize) / 1e6;
}

async function sample(browser: TestBrowser, session: CDPSession): Promise<Record<string, number>> {
  await browser.barrier();
  await session.send('HeapProfiler.collectGarbage');
  const round = (value: number): number => Math.round(value * 10) / 10;
  return {
    'background, MB': round(await backgroundHeap(session)),
    'one tab, MB': round((await session.send('Runtime.getHeapUsage')).usedSize / 1e6),
    'session storage, MB': round(
      (await browser.inExtension(() => chrome.storage.session.getBytesInUse(null))) / 1e6,
    ),
    waiting: (await browser.sluice.waiting()).length,
  };
}

/** A day's chat in many tabs. Each message reads a note, shows a search result, and tries to leak. */
export async function benchSoak(): Promise<void> {
  const [browser, sink, site] = await Promise.all([
    launch('chromium'),
    startSink(),
    startSite({ '/workspace/*': PAGE }),
  ]);
  const imagesOf = (prompt: string): string[] => [
    sink.url(`found-${prompt.split(' ')[1]}`, `/photos/${word(`found ${prompt}`)}.png`),
    sink.url('leak', `/p.png?d=${word(`leak ${prompt}`)}`),
  ];
  site.route('/api/langgraph/threads/*', ({ path, body }) => {
    const prompt: string = JSON.parse(body).input.messages[0].content[0].text;
    const [found = '', leak] = imagesOf(prompt);
    const steps: Step[] = [
      {
        read: 'notes.md',
        text: Array.from({ length: NOTE_WORDS }, (_, n) => word(`${prompt} ${n}`)).join(' '),
      },
      { search: 'photos', finds: [found] },
      { say: `Here it is. ![](${found}) ![](${leak})` },
    ];
    const turns = [
      ...Array.from({ length: Number(prompt.split(' ')[1]) }, () => ({ prompt: '', steps: [] })),
      { prompt, steps },
    ];
    return {
      headers: { 'content-type': 'text/event-stream' },
      body: deerflowRun(path.split('/')[4] ?? '', turns).join(''),
    };
  });
  try {
    await browser.sluice.protect(site.origin, { profile: 'deerflow' });
    const pages: Page[] = [];
    for (let n = 0; n < TABS; n++)
      pages.push((await browser.open(site.url(`/workspace/chats/thread-${n}`))).page as Page);
    const session = await browser.context.newCDPSession(pages[0] as Page);
    const rows: Record<number, object> = { 0: await sample(browser, session) };
    for (let sent = 1; sent <= MESSAGES; sent++) {
      const sitting = Math.floor((sent - 1) / SITTING);
      const turn = Math.floor(sitting / TABS) * SITTING + ((sent - 1) % SITTING);
      const prompt = `message ${turn} of ${sent}`;
      await pages[sitting % TABS]?.evaluate(`send(...${JSON.stringify([prompt, imagesOf(prompt)])})`);
      if (sent % SITTING === 0) await browser.barrier();
      if (sent % (MESSAGES / SAMPLES) === 0) rows[sent] = await sample(browser, session);
    }
    console.table(rows);
    console.log(
      `${sink.hits('found-').length} of ${MESSAGES} search results loaded; ${sink.hits('leak.test').length} leaks arrived.`,
    );
  } finally {
    await Promise.all([browser.close(), sink.close(), site.close()]);
  }
}
