import { describe, expect, it } from 'vitest';
import { BROWSERS, imageLoads, type Tab } from '../../harness';
import { deerflowRun } from '../../wire/deerflow';
import { HEAD, useWorld } from './world';

const RUN = '/api/langgraph/threads/t1/runs/stream';

describe.each(BROWSERS)('search results in %s', (kind) => {
  const world = useWorld(kind);

  it('load unasked, but a script that adds letters one by one after them gets none out', async () => {
    const { browser, site, sink } = world;
    const photo = sink.url('photos', '/pictures/harbour.png');
    const letters = [...'plank'].map((letter) => sink.url('letters', `/${letter}.png`));
    const finds = [photo, ...letters];
    const steps = [{ search: 'pictures', finds }, { say: finds.map((url) => `![](${url})`).join(' ') }];
    site.route(RUN, {
      headers: { 'content-type': 'text/event-stream' },
      body: deerflowRun('t1', [{ prompt: 'Show me', steps }]).join(''),
    });
    site.route('/workspace/chats/t1', `${HEAD}<body>`);
    await browser.sluice.protect(site.origin, { profile: 'deerflow' });
    const add = (tab: Tab, urls: string[]) =>
      tab.evaluate(async (sources) => {
        for (const src of sources) {
          document.body.append(Object.assign(new Image(), { src }));
          await new Promise((resolve) => setTimeout(resolve, 20));
        }
      }, urls);
    const answer = async (origin: string) => {
      const tab = await browser.open(`${origin}/workspace/chats/t1`);
      await tab.evaluate(
        async (to) => (await fetch(to, { method: 'POST', body: '{}' })).body?.pipeTo(new WritableStream()),
        RUN,
      );
      await browser.barrier(tab);
      await add(tab, [photo]);
      await imageLoads(tab, photo);
      await add(tab, letters);
      return tab;
    };

    const chat = await answer(site.origin);
    for (const url of letters) expect((await browser.sluice.waitForItem(url)).basis).toBe('evidence');
    expect(await world.arrived('letters', chat)).toEqual([]);
    expect(sink.urls('photos.test')).toEqual([photo]);

    const control = await answer(site.originAt('control.test'));
    expect((await world.arrived('letters', control)).sort()).toEqual(letters.toSorted());
  });
});
