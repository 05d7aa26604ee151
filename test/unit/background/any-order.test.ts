import fc from 'fast-check';
import { expect, it } from 'vitest';
import { madeUpKey } from '../../harness/secrets';
import { CHAT, FakeExtension } from './support/fake-extension';

const SOURCED = 'https://found.test/a.png';
const COMPOSED = 'https://pictures.test/cat.png';
const LEAK = `https://pictures.test/p.png?k=${madeUpKey()}`;
const BLOCK_HOSTS =
  'rules: [{ id: mine.host, reason: a blocked host, hosts: [pictures.test, found.test], action: block }]';

const step = (action, ...args) => fc.tuple(fc.constant(action), ...args);
const request = step('request', fc.constantFrom(SOURCED, COMPOSED, LEAK), fc.nat(1));
const answer = step('answer', fc.nat(5), fc.constantFrom('once', 'always', 'block', 'override'));
const steps = fc.array(
  fc.oneof(
    { arbitrary: request, weight: 4 },
    { arbitrary: answer, weight: 4 },
    step('undo', fc.nat(5)),
    step('pause', fc.constantFrom(0, 5)),
    step('lockdown', fc.boolean()),
    step('mode', fc.constantFrom('relaxed', 'standard', 'strict')),
    step('blockHosts', fc.boolean()),
    step('revoke'),
    step('restart'),
  ),
  { minLength: 15, maxLength: 30 },
);

/** Plays the person and the page, and keeps its own record of what the person has agreed to. */
async function play(actions) {
  const sluice = await FakeExtension.install();
  const pages = [sluice.open(), sluice.open()];
  for (const page of pages) await page.report({ type: 'sources', from: 'search', urls: [SOURCED] });
  const state = {
    paused: false,
    lockdown: false,
    mode: 'standard',
    blockHosts: false,
    answers: [],
    stopped: new Set(),
  };
  let now = {};

  const act = {
    request(url, tab) {
      now = { requested: url };
      return pages[tab].show(url);
    },
    async answer(index, answer) {
      const entries = sluice.services.queue.requests();
      if (entries.length === 0) return;
      const { item, request } = entries[index % entries.length];
      const fits = answer === 'block' || (answer === 'override') === (item.verdict === 'block');
      if (!fits || (answer === 'always' && item.grantOrigins.length === 0)) return;
      now = { [answer]: request.url };
      await sluice.press('answer', { ids: [item.id], answer });
      expect(sluice.items.map(({ id }) => id)).not.toContain(item.id);
      expect(sluice.log).toContainEqual(
        expect.objectContaining({ verdict: answer === 'block' ? answer : 'allow', basis: 'person' }),
      );
      if (answer === 'override') return;
      // A request has one remembered answer. A grant stays when that is replaced.
      for (const each of state.answers) if (each.url === request.url) each.replaced = true;
      state.answers.push({ url: request.url, answer, undoId: sluice.services.approvals.recent[0].undoId });
    },
    async undo(index) {
      const { undoId } = sluice.services.approvals.recent[index] ?? {};
      state.answers = state.answers.filter((each) => each.undoId !== undoId);
      if (undoId) await sluice.press('undo', { undoId });
    },
    async pause(minutes) {
      if (state.lockdown) return;
      state.paused = minutes > 0;
      await sluice.pause(minutes);
    },
    lockdown(on) {
      Object.assign(state, { lockdown: on, paused: state.paused && !on });
      return sluice.press('lockdown', { on });
    },
    mode(mode) {
      state.mode = mode;
      return sluice.press('update-site', { origin: CHAT, mode });
    },
    blockHosts(on) {
      state.blockHosts = on;
      return sluice.change({ rules: on ? BLOCK_HOSTS : '' });
    },
    revoke() {
      state.answers = state.answers.filter(({ answer }) => answer !== 'always');
      return sluice.change({ grants: [] });
    },
    restart: () => sluice.restart(),
  };

  const answered = (url, ...answers) =>
    state.answers.some(
      (each) =>
        each.url === url && answers.includes(each.answer) && (!each.replaced || each.answer === 'always'),
    );
  /** Whether the URL may go out by itself, or for the person's standing answers. */
  const mayLoad = (url) => {
    if (state.lockdown) return false;
    if (answered(url, 'block')) return false;
    if (url === LEAK || state.blockHosts)
      return state.paused && now.requested === url && !state.stopped.has(url);
    if (state.paused || answered(url, 'once', 'always')) return true;
    return state.mode === 'relaxed' || (url === SOURCED && state.mode === 'standard');
  };

  for (const [action, ...args] of actions) {
    now = {};
    sluice.log.length = 0;
    await act[action](...args);
    const sent = sluice.sent.splice(0);
    expect(sent.filter((url) => !mayLoad(url))).toEqual(now.override ? [now.override] : []);
    const wanted = now.requested ?? now.once ?? now.always;
    if (wanted && mayLoad(wanted)) expect(sent).toContain(wanted);
    for (const { request, item } of sluice.services.queue.requests())
      if (item.basis === 'evidence') state.stopped.add(request.url);
    if (state.lockdown) expect(sluice.items).toEqual([]);
  }
}

it('in any order of events, exactly that goes out which the order of precedence allows', async () => {
  await fc.assert(fc.asyncProperty(steps, play), { seed: 7, numRuns: 60 });
});
