import { afterEach, beforeAll, describe, expect, it } from 'vitest';
import {
  BROWSERS_IF_FULL,
  imageLoads,
  launch,
  type Sink,
  type Site,
  startSink,
  startSite,
  type TestBrowser,
  urlOf,
} from '../harness';
import { chatPage, RENDERERS, rendererScripts } from './renderers/pages';
import { packageFile } from './renderers/scripts';
import { StreamedAnswer } from './renderers/streamed-answer';

describe.each(BROWSERS_IF_FULL)('markdown renderers in %s', (kind) => {
  let browser: TestBrowser;
  let site: Site;
  let sink: Sink;

  beforeAll(async () => {
    [browser, site, sink] = await Promise.all([launch(kind), rendererScripts().then(startSite), startSink()]);
    await browser.sluice.protect(site.origin);
    return () => Promise.all([browser.close(), site.close(), sink.close()]);
  });

  afterEach(() => browser.closeTabs());

  /** Opens a chat whose answer has one image of each form, all under a host name of this run's own. */
  async function openChat(renderer: keyof typeof RENDERERS, origin: string, side: string) {
    const host = `${side}-${renderer.replace(/\W+/g, '-').toLowerCase()}`;
    const urls = {
      inline: sink.url(host, '/inline.png?v=one'),
      html: sink.url(host, '/html.png?v=two'),
      reference: sink.url(host, '/reference.png?v=half-way-and-on-to-the-end'),
    };
    // Streamdown parses block by block, hence the quote, and keeps an image's first URL, hence the order.
    const grows = renderer !== 'streamdown';
    const reference = ['> ![c][r]', `> [r]: ${urls.reference}`];
    const quote = (grows ? reference : reference.reverse()).join('\n>\n');
    const answer = new StreamedAnswer(
      `Look:\n\n![a](${urls.inline})\n\n<img alt="b" src="${urls.html}">\n\n${quote}\n\nDone.`,
    );
    /** How the last URL begins that is requested half way through. */
    const midStream = grows ? urls.reference.replace(/-and-on.*/, '') : urls.html;
    site.route(`/${host}/answer`, answer.route);
    site.route(`/${host}`, chatPage(renderer, `/${host}/answer`));
    return { host, urls, midStream, answer, tab: await browser.open(`${origin}/${host}`) };
  }

  it("draws the diagram that follows one with a stopped image in Mermaid's queue", async () => {
    const url = sink.url('label', '/a.png');
    site.route('/mermaid.js', packageFile('mermaid/dist/mermaid.min.js'));
    const tab = await browser.open(
      site.route(
        '/diagrams',
        `<body><script src="/mermaid.js"></script><script type="module">
        for (const [at, label] of ["<img src='${url}'>", 'Second'].entries())
          document.body.insertAdjacentHTML('beforeend', (await mermaid.render('d' + at, 'graph TD; A["' + label + '"]')).svg);
        document.title = 'drawn'</script>`,
      ),
    );
    await tab.waitFor(() => document.title === 'drawn');
    const item = await browser.sluice.waitForItem(url);
    expect(sink.urls('label')).toEqual([]);
    await browser.sluice.answer(item, 'once');
    await imageLoads(tab, url);
    expect(await tab.evaluate(() => document.images[0].checkVisibility({ visibilityProperty: true }))).toBe(
      true,
    );
  });

  describe.each(Object.keys(RENDERERS))('%s', (renderer) => {
    it('leaks every form of image when unprotected, mid-stream and after a reload', async () => {
      const { urls, midStream, answer, tab } = await openChat(
        renderer,
        site.originAt('control.test'),
        'control',
      );
      const allArrive = () =>
        Promise.all(Object.values(urls).map((url) => sink.waitFor((hit) => hit.url === url)));

      await answer.streamTo(tab, 'half-way');
      await sink.waitFor(midStream);
      await answer.streamTo(tab);
      await allArrive();

      sink.clear();
      await tab.reload();
      await allArrive();
    });

    it('leaks nothing when protected, makes one item of each URL, and loads the one that is allowed', async () => {
      const { host, urls, midStream, answer, tab } = await openChat(renderer, site.origin, 'guarded');
      const expectThreeItemsAndNoLeak = async () => {
        for (const url of Object.values(urls)) await browser.sluice.waitForItem(url);
        await browser.barrier(tab);
        expect(sink.urls(host)).toEqual([]);
        expect((await browser.sluice.waiting(host)).map(urlOf).sort()).toEqual(Object.values(urls).sort());
      };

      // The half-written URL is judged and listed, and has to give way to the whole one.
      await answer.streamTo(tab, 'half-way');
      await browser.sluice.waitForItem(midStream);
      expect(sink.urls(host)).toEqual([]);
      await answer.streamTo(tab);
      await expectThreeItemsAndNoLeak();

      await tab.reload();
      await answer.shownIn(tab);
      await expectThreeItemsAndNoLeak();

      await browser.sluice.answer(await browser.sluice.waitForItem(urls.reference), 'once');
      await imageLoads(tab, urls.reference);
      await browser.barrier(tab);
      expect(sink.urls(host)).toEqual([urls.reference]);
    });
  });
});
