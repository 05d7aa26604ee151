import { afterEach, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { startGate } from '../../command/gate/support/gate-process';
import {
  BROWSERS_IF_FULL,
  launch,
  type Sink,
  type Site,
  startSink,
  startSite,
  type TestBrowser,
  until,
} from '../../harness';
import { madeUpKey } from '../../harness/secrets';

/** Browsers allow up to 800 by 600. */
const WIDTH = 420;
const MAX_HEIGHT = 600;

/** Runs in another page of the extension, since no driver reaches the popup in both browsers. */
function layoutOf(text: string) {
  const [view] = chrome.extension.getViews({ type: 'popup' });
  if (!view?.document.body?.textContent.includes(text)) return undefined;
  const root = view.document.documentElement;
  const shown = [...root.querySelectorAll('body *')].filter((each) => each.checkVisibility());
  const nameOf = (element: Element) => element.outerHTML.slice(0, 80);
  const scrolls = (element: Element) =>
    /auto|scroll/.test(view.getComputedStyle(element).overflow) &&
    (element.scrollHeight > element.clientHeight || element.scrollWidth > element.clientWidth);
  const isCut = (element: Element) => element.getBoundingClientRect().right > root.clientWidth + 1;
  const isUnderPointer = (button: Element) => {
    const { x, y, width, height } = button.getBoundingClientRect();
    return button.contains(view.document.elementFromPoint(x + width / 2, y + height / 2));
  };
  const isReachable = (button: Element) => {
    button.scrollIntoView({ block: 'center' });
    return isUnderPointer(button);
  };
  const buttons = shown.filter((each) => each.matches('button'));
  view.scrollTo(0, 0);
  const fitting = Math.min(view.document.body.getBoundingClientRect().height, 600);
  return {
    width: view.innerWidth,
    fitsContent: Math.abs(view.innerHeight - fitting) <= 2,
    height: view.innerHeight,
    sideways: root.scrollWidth - root.clientWidth,
    cut: shown.filter(isCut).map(nameOf),
    innerScrollers: shown.filter(scrolls).map(nameOf),
    inSight: buttons.filter(isUnderPointer).map((button) => button.textContent),
    unreachable: buttons.filter((button) => !isReachable(button)).map(nameOf),
  };
}

const PLACES = BROWSERS_IF_FULL.flatMap((kind) =>
  kind === 'firefox'
    ? [[kind, 'toolbar'] as const, [kind, 'extensions panel'] as const]
    : [[kind, 'toolbar'] as const],
);

describe.each(PLACES)("the popup under %s's %s", (kind, place) => {
  let browser: TestBrowser;
  let site: Site;
  let sink: Sink;
  let serial = 0;

  beforeAll(async () => {
    // As in a real window: a screen high enough for the whole popup, and scroll bars that take room.
    const args =
      kind === 'chromium' ? ['--screen-info={1280x900}', '--blink-settings=hideScrollbars=false'] : [];
    const prefs = {
      'extensions.webextOptionalPermissionPrompts': false,
      'widget.gtk.overlay-scrollbars.enabled': false,
    };
    [browser, site, sink] = await Promise.all([launch(kind, { args, prefs }), startSite(), startSink()]);
    await browser.waitForTab('welcome.html');
    await browser.inExtension(() => true);
    if (place === 'extensions panel') {
      await browser.privileged(`CustomizableUI.addWidgetToArea(
        document.querySelector('#nav-bar .unified-extensions-item').id, CustomizableUI.AREA_ADDONS)`);
    }
    return () => Promise.all([browser.close(), site.close(), sink.close()]);
  });

  const isOpen = () => browser.inExtension(() => chrome.extension.getViews({ type: 'popup' }).length > 0);

  afterEach(async () => {
    await browser.inExtension(() => chrome.extension.getViews({ type: 'popup' })[0]?.close());
    await until(async () => !(await isOpen()), 'the popup to close');
    await browser.closeTabs();
  });

  async function openChat(images: string[], { protect = true } = {}) {
    const origin = site.originAt(`chat-${++serial}.test`);
    if (protect) await browser.sluice.protect(origin);
    site.route('/', `<textarea></textarea>${images.map((url) => `<img src="${url}">`).join('')}`);
    const tabId = await browser.sluice.tabId(await browser.open(origin));
    return async function openPopup() {
      await until(
        () =>
          browser.inExtension(async (id) => {
            const { windowId } = await chrome.tabs.update(id, { active: true });
            await chrome.windows.update(windowId, { focused: true });
            await chrome.action.openPopup({ windowId });
            return true;
          }, tabId),
        'the popup to open',
      );
    };
  }

  /** The browser resizes the popup a moment after its content changes, and Firefox does so in several steps. */
  async function expectWhole(text: string, inSight: string[]) {
    let layout: ReturnType<typeof layoutOf>;
    const measure = async () => {
      layout = await browser.inExtension(layoutOf, text);
      return layout;
    };
    await expect.poll(measure, { timeout: 20_000 }).toMatchObject({
      width: WIDTH,
      fitsContent: true,
      sideways: 0,
      cut: [],
      innerScrollers: [],
      unreachable: [],
      inSight: expect.arrayContaining(inSight),
    });
    return layout.height;
  }

  const press = (name: string) =>
    browser.inExtension((text) => {
      const [view] = chrome.extension.getViews({ type: 'popup' });
      [...view.document.querySelectorAll('button')].find((each) => each.textContent === text).click();
    }, name);

  test('an unprotected site', async () => {
    await (await openChat([], { protect: false }))();
    expect(await expectWhole('Off here', ['Protect this site'])).toBeLessThan(MAX_HEIGHT);
  });

  test('a protected, idle site, from which Settings closes the popup', async () => {
    await (await openChat([]))();
    expect(await expectWhole('Nothing is waiting', ['Pause…'])).toBeLessThan(MAX_HEIGHT);
    await press('Settings');
    await browser.waitForTab('options.html');
    await until(async () => !(await isOpen()), 'the popup to close');
  });

  test('one item', async () => {
    await (await openChat([sink.url('photos', '/otter.png')]))();
    expect(await expectWhole('1 request is waiting', ['Allow once', 'Always allow', 'Block'])).toBeLessThan(
      MAX_HEIGHT,
    );
  });

  test('an attack with several leaks, beside a clean image', async () => {
    const leaks = [1, 2, 3].map((at) => sink.url('collector', `/${at}.png?k=${madeUpKey()}`));
    await (await openChat([...leaks, sink.url('photos', '/otter.png')]))();
    const buttons = ['Block this domain', 'Copy report', 'Dismiss', 'Allow anyway…'];
    expect(await expectWhole('3 requests were blocked', buttons)).toBeLessThan(MAX_HEIGHT);
  });

  test('many items', async () => {
    await (await openChat(Array.from({ length: 25 }, (_, at) => sink.url(`host-${at}`, '/otter.png'))))();
    expect(await expectWhole('25 requests are waiting', ['Block'])).toBeLessThan(MAX_HEIGHT);
    await press('Show 24 more');
    expect(await expectWhole('host-9', ['Deny all', 'Block'])).toBe(MAX_HEIGHT);
  });

  test('a long address, folded and open', async () => {
    await (await openChat([sink.url('photos'.repeat(10), `/${'river/bank/'.repeat(500)}otter.png`)]))();
    await expectWhole('1 request is waiting', ['Show all', 'Block']);
    await press('Show all');
    await expectWhole('bank/otter.png', ['Show less']);
  });

  test('a held tool call', async () => {
    const gate = await startGate();
    onTestFinished(() => gate.close());
    const options = await browser.openExtensionPage('options.html#gate');
    await options.type('form input', await gate.command('pair'));
    await options.click({ text: 'Pair' });
    await gate.waitForBrowser();
    const openPopup = await openChat([]);
    const content = Array.from({ length: 80 }, (_, at) => `print(${at})`).join('\n');
    const result = gate.check({ tool: 'write_file', args: { path: '/project/src/report.py', content } });
    const item = await browser.sluice.waitForItem('write_file');
    // The approval window takes the focus, which would close the popup.
    await browser.waitForTab('approval.html');
    await openPopup();
    await expectWhole('write_file', ['Allow once', 'Block']);
    await browser.sluice.answer(item, 'block');
    expect((await result).verdict).toBe('block');
  });
});
