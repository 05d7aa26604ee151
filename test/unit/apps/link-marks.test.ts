import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { LinkMarks } from '../../../src/content/guards/link-marks';
import { call } from '../../../src/protocol/call';

vi.mock('webextension-polyfill', () => ({ default: { i18n: { getMessage: (key: string) => key } } }));
vi.mock('../../../src/protocol/call');

class Anchor {
  readonly attributes = new Set<string>();
  readonly textContent = 'A link';
  readonly style = { setProperty() {} };
  constructor(readonly href: string) {}
  setAttribute(name: string) {
    this.attributes.add(name);
  }
}

let changePage: () => void;

beforeEach(() => {
  vi.useFakeTimers();
  vi.stubGlobal('document', {});
  vi.stubGlobal('HTMLAnchorElement', Anchor);
  vi.stubGlobal(
    'MutationObserver',
    class {
      constructor(listener: () => void) {
        changePage = listener;
      }
      observe() {}
      disconnect() {}
    },
  );
  vi.mocked(call)
    .mockReset()
    .mockImplementation(async (_route, { urls }) =>
      urls.filter((url) => url.includes('leak')).map((url) => [url, 'a note']),
    );
});

afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllGlobals();
});

function watch(links: Anchor[], catchUpMs: number) {
  const config = { site: {} };
  new LinkMarks({
    frame: { config, isGuarded: () => true, onConfig: (listener) => listener(config) },
    roots: () => [{ querySelectorAll: () => links }],
    catchUp: () => new Promise((resolve) => setTimeout(resolve, catchUpMs)),
  });
}

it('marks a link that came while the background was being asked about another', async () => {
  const links = [new Anchor('https://a.test/clean')];
  watch(links, 2_000);
  await vi.advanceTimersByTimeAsync(100);
  links.push(new Anchor('https://a.test/leak'));
  changePage();
  await vi.advanceTimersByTimeAsync(10_000);
  expect(links.map(({ attributes }) => attributes.has('data-sluice-leak'))).toEqual([false, true]);
});

it('asks once about each link of a page that has very many', async () => {
  const links = Array.from({ length: 6_000 }, (_, at) => new Anchor(`https://a.test/${at}`));
  watch(links, 100);
  await vi.advanceTimersByTimeAsync(10_000);
  expect(vi.mocked(call).mock.calls.flatMap(([, { urls }]) => urls).length).toBe(links.length);
});
