import { createHash } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { IMAGE, type Tab } from '../../../test/harness';
import { deerflowRun } from '../../../test/wire/deerflow';
import { type Comparison, comparePairs } from './pairs';
import { CHAT_FRAME, distant, type Rig, STREAM_FORMATS, times } from './workloads';

export const IMAGES = 50;
/** Five hosts, so that no host's budget of unasked loads runs out. */
const IMAGE_HOSTS = ['albums', 'snapshots', 'wildlife', 'museum', 'travel'];

/** Names as a photo site has them. Ones that differ in a single character would look like spelling. */
const fileName = (seed: string): string => createHash('sha256').update(seed).digest('hex').slice(0, 12);

/** Has the person answer "Always allow" for each host. */
export async function grantImageHosts({ browsers: { sluice: browser }, chat, sink }: Rig): Promise<void> {
  const urls = IMAGE_HOSTS.map((host) => sink.url(host, '/first.png'));
  const tab = await browser.open(chat.route('/grant', urls.map((url) => `<img src="${url}">`).join('')));
  for (const url of urls) await browser.sluice.answer(await browser.sluice.waitForItem(url), 'always');
  await tab.close();
}

/** Images of granted hosts. */
export function allowedImages(rig: Rig, latency: number): Promise<Comparison> {
  return timeImages(rig, latency, IMAGE_HOSTS);
}

/** Images of hosts with no grant, which a search has returned and the answer then shows. */
export function sourcedImages(rig: Rig, latency: number): Promise<Comparison> {
  const hosts = IMAGE_HOSTS.map((host) => `found-${host}`);
  return timeImages(rig, latency, hosts, (tab, thread, urls) => showSearch(rig, tab, thread, urls));
}

/** Streams a search that finds these URLs, and an answer that shows them. */
export async function showSearch(rig: Rig, tab: Tab, thread: string, urls: string[]): Promise<void> {
  const say = urls.map((url) => `![A picture](${url})`).join('\n');
  const steps = [{ search: 'pictures', finds: urls }, { say }];
  const path = STREAM_FORMATS.deerflow.path.replace('THREAD', thread);
  rig.chat.route(path, {
    headers: { 'content-type': 'text/event-stream' },
    body: deerflowRun(thread, [{ prompt: 'Show me pictures', steps }]).join(''),
  });
  await tab.evaluate(
    async (to) => (await fetch(to, { method: 'POST', body: '{}' })).body?.pipeTo(new WritableStream()),
    path,
  );
  // The whole answer came at once, and reading it is the streaming workload's cost.
  await sleep(200);
}

/** From adding the images to the page, all at once, until the last has loaded. The server waits `latency` ms. */
function timeImages(
  { browsers, chat, sink, pairs = 30 }: Rig,
  latency: number,
  hosts: readonly string[],
  before?: (tab: Tab, thread: string, urls: string[]) => Promise<void>,
): Promise<Comparison> {
  chat.route('/workspace/chats/images-*', CHAT_FRAME);
  sink.route(
    '/gallery/*',
    distant(latency, () => ({ body: IMAGE })),
  );
  return comparePairs({ pairs, warmUp: 2 }, async (side, round) => {
    const thread = `images-${hosts[0]}-${latency}-${round}`;
    const tab = await browsers[side].open(chat.url(`/workspace/chats/${thread}`));
    await browsers[side].barrier(tab);
    await sleep(200);
    const urls = times(IMAGES, (index) =>
      sink.url(hosts[index % hosts.length] as string, `/gallery/${fileName(`${thread} ${index}`)}.png`),
    );
    await before?.(tab, thread, urls);
    const time = await tab.evaluate(async (sources) => {
      const start = performance.now();
      const loads = sources.map(
        (src) =>
          new Promise((onload, fail) => {
            document.body.append(Object.assign(new Image(), { src, onload }));
            setTimeout(() => fail(new Error(`${src} did not load`)), 20_000);
          }),
      );
      await Promise.all(loads);
      return performance.now() - start;
    }, urls);
    await tab.close();
    return time;
  });
}
