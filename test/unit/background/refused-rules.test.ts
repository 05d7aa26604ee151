import { describe, expect, it } from 'vitest';
import { siteState } from '../../../src/ui/status/site-state';
import { world } from './support/fake-browser';
import { CHAT, FakeExtension } from './support/fake-extension';

const SCRIPT = { origin: 'https://cdn.test', path: '/', type: 'script' };
const hasDependencies = ({ sites }) => sites.some(({ dependencies }) => dependencies.length > 0);

async function chat() {
  const sluice = await FakeExtension.install();
  const page = sluice.open();
  const { settings, approvals } = sluice.services;
  const answer = { undoId: 'u', site: CHAT, host: 'cdn.test', channel: 'script', answer: 'always', at: 0 };
  const grant = {
    id: 'u/1',
    site: CHAT,
    origin: SCRIPT.origin,
    channel: 'image',
    expiresAt: Date.now() + 1e6,
  };
  return {
    ...{ sluice, page, settings, approvals },
    allowHost: () => approvals.allow(answer, [grant], [SCRIPT]),
    /** What the options page and the popup say. */
    shown: async () => [
      (await sluice.call('get-options', {})).floorFailed ? 'may be unguarded' : 'guarded',
      siteState(await sluice.call('get-overview', { tabId: page.tabId })) === 'faulty' ? 'faulty' : 'working',
    ],
  };
}

describe('when the browser refuses the rules', () => {
  it('of an allowed host, the answer is taken back whole', async () => {
    const { sluice, settings, approvals, allowHost, shown } = await chat();
    const before = structuredClone(settings.stored);
    sluice.floor.refusesRules = hasDependencies;
    await expect(allowHost()).rejects.toThrow(/taken back.*Too many rules/);
    expect([settings.stored, approvals.recent]).toEqual([before, []]);
    expect(await shown()).toEqual(['guarded', 'working']);
  });

  it('of a recognised profile, the site goes without it', async () => {
    const { sluice, page, settings, shown } = await chat();
    const index = settings.effective.knownProfiles.findIndex(({ id }) => id === 'khoj');
    const recognise = async () => {
      world.injected = [{ result: { origin: CHAT, index } }];
      await sluice.call('recognise-page', {}, page);
      await sluice.settle();
      return settings.stored.sites[0].profile;
    };
    sluice.floor.refusesRules = hasDependencies;
    expect(await recognise()).toBeUndefined();
    expect(await shown()).toEqual(['guarded', 'working']);
    sluice.floor.refusesRules = () => false;
    expect(await recognise()).toBe('khoj');
  });

  it('that are stored, nothing says "protected" until it takes them', async () => {
    const { sluice, settings, allowHost, shown } = await chat();
    sluice.floor.refusesRules = () => true;
    await sluice.change({});
    expect(await shown()).toEqual(['may be unguarded', 'faulty']);
    await expect(sluice.call('protect-site', { address: CHAT })).rejects.toThrow('may not be protected');
    await expect(allowHost()).rejects.toThrow('taken back');
    expect(settings.stored.grants).toEqual([]);
    sluice.floor.refusesRules = () => false;
    await sluice.change({});
    expect(await shown()).toEqual(['guarded', 'working']);
  });

  it('of one change, a site that is protected at the same moment stays protected', async () => {
    const { sluice, settings, allowHost } = await chat();
    sluice.floor.refusesRules = hasDependencies;
    const changes = [allowHost(), sluice.call('protect-site', { address: 'https://second.test' })];
    expect((await Promise.allSettled(changes)).map(({ status }) => status)).toEqual([
      'rejected',
      'fulfilled',
    ]);
    expect([settings.stored.sites.length, hasDependencies(settings.stored)]).toEqual([2, false]);
  });

  it('of one change, a grant that is revoked at the same moment stays revoked', async () => {
    const { sluice, page, settings, allowHost } = await chat();
    await page.show('https://photos.test/cat.png');
    await sluice.answer('https://photos.test/cat.png', 'always');
    const [{ id }] = settings.stored.grants;
    let revoked: Promise<unknown> | undefined;
    sluice.floor.refusesRules = (effective) => {
      revoked ??= sluice.call('revoke-grant', { id });
      return hasDependencies(effective);
    };
    await expect(allowHost()).rejects.toThrow('taken back');
    await revoked;
    expect(settings.stored.grants).toEqual([]);
  });
});
