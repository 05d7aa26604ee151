import 'fake-indexeddb/auto';
import { afterEach, vi } from 'vitest';
import { writeState } from '../../../../src/background/storage/state-database';
import { startBackground } from '../../../../src/background/wiring';
import { emit, world } from './fake-browser';
import { FakeFloor } from './fake-floor';
import { FakePage } from './fake-page';

vi.mock('webextension-polyfill', () => import('./fake-browser'));

vi.mock('../../../../src/engine/regex/extension-runner', async () => {
  const { Re2jsRunner } = await import('../../../../src/engine/regex/re2js-runner');
  return { startExtensionRunner: async () => new Re2jsRunner() };
});

// An engine takes long to build and holds no state, so each set of rules gets one.
vi.mock('../../../../src/engine/create-engine', async (original) => {
  const { createEngine } = await original();
  const built = new Map();
  return {
    async createEngine(runner, { ruleFiles = [], terms = [] } = {}) {
      const key = JSON.stringify([ruleFiles, terms]);
      if (!built.has(key))
        built.set(key, Object.assign(await createEngine(runner, { ruleFiles, terms }), { dispose() {} }));
      return built.get(key);
    },
  };
});

afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllGlobals();
});

export const CHAT = 'https://chat.test';

/** The whole background, on a fake floor and browser, with a clock that the test moves. */
export class FakeExtension {
  /** Every URL that has reached the network, in order. */
  sent = [];
  log = [];
  services;
  floor;

  static async install({ managed = {}, ...site } = {}) {
    vi.useFakeTimers({
      toFake: ['setTimeout', 'clearTimeout', 'setInterval', 'clearInterval', 'Date', 'performance'],
    });
    vi.stubGlobal('fetch', async () => new Response(''));
    Object.assign(world, {
      session: {},
      local: {},
      managed,
      tabs: new Map(),
      windowsOpened: 0,
      closedTabs: [],
      injected: [],
    });
    for (const record of [
      'settings',
      'answers',
      'stops',
      'last-policy',
      'answer-dependencies',
      'dismissed-hints',
    ])
      await writeState(record, undefined);
    const extension = new FakeExtension();
    await extension.start();
    await extension.call('protect-site', { address: CHAT, ...site });
    return extension;
  }

  /** The browser stops the background and wakes it again. */
  async restart() {
    await this.settle();
    await this.start();
  }

  /** The background sleeps, and this event of the browser's wakes it before it has read what it stored. */
  async wakeBy(event, ...args) {
    await this.settle();
    const started = this.start();
    emit(event, ...args);
    await started;
    await this.settle();
  }

  /** The background is stopped at this moment, with whatever it has not stored yet. */
  crash() {
    return this.start();
  }

  /** The browser starts anew, with only what is on disk and no tabs. */
  async restartBrowser() {
    await this.settle();
    Object.assign(world, { session: {}, tabs: new Map() });
    await this.start();
  }

  open(url = CHAT) {
    const page = new FakePage(this, world.tabs.size + 1, url);
    world.tabs.set(page.tabId, page);
    return page;
  }

  /** Sends a message as a page's content script or, with no page, as the popup. */
  async call(type, payload, page = undefined) {
    const from = page
      ? { url: page.url, tab: { id: page.tabId }, frameId: 0 }
      : { url: 'chrome-extension://sluice/' };
    const [reply] = await Promise.all(
      emit('runtime.onMessage', { type, payload }, { id: 'sluice', ...from }),
    );
    if (!reply.ok) throw new Error(reply.error);
    return reply.value;
  }

  async press(type, payload) {
    await this.call(type, payload);
    await this.settle();
  }

  get items() {
    return this.services.queue.items();
  }

  itemFor(url) {
    return this.services.queue.requests().find(({ request }) => request.url === url)?.item;
  }

  answer(url, answer) {
    return this.press('answer', { ids: [this.itemFor(url).id], answer });
  }

  undoLast() {
    return this.press('undo', { undoId: this.services.approvals.recent[0].undoId });
  }

  pause(minutes) {
    return this.press('pause', { minutes });
  }

  async change(fields) {
    await this.services.settings.update((stored) => ({ ...stored, ...fields }));
    await this.settle();
  }

  /** Lets time pass, in steps, since the disk answers between timers. */
  async settle(ms = 1_500) {
    for (let step = 0; step < 10; step++) {
      await vi.advanceTimersByTimeAsync(ms / 10);
      await new Promise(setImmediate);
    }
  }

  private async start() {
    const now = Date.now();
    // This also turns the clock back.
    vi.clearAllTimers();
    vi.setSystemTime(now);
    world.listeners.clear();
    this.services = startBackground((host) => {
      this.floor = new FakeFloor(host, this.sent);
      return this.floor;
    });
    this.services.activity.record = (entry) => this.log.push(entry);
    await this.services.ready();
  }
}
