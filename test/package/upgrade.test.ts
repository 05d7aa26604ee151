import { cpSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { getOptions, getRecords, protectTerm, saveRules } from '../../src/protocol/options-routes';
import { CHAT, show } from '../browser/renderers/plain-chat';
import { BROWSERS, imageLoads, launch, startSink, startSite, type TestBrowser } from '../harness';

/** The `.output` folder of the last release's build. */
const PREVIOUS = process.env.SLUICE_PREVIOUS;
const RULES = '# mine\nrules: [{id: mine, hosts: listed.test, action: block}]\n';

test.runIf(PREVIOUS).each(BROWSERS)(
  'an upgrade in place keeps settings, answers and the log in %s',
  async (kind) => {
    const folder = mkdtempSync(join(tmpdir(), 'sluice-upgrade-'));
    const [extension, profileDir] = [join(folder, 'extension'), join(folder, 'profile')];
    const [site, sink] = await Promise.all([startSite({ '/': CHAT }), startSink()]);
    let browser: TestBrowser;
    onTestFinished(async () => {
      await Promise.all([browser?.close(), site.close(), sink.close()]);
      rmSync(folder, { recursive: true, force: true });
    });
    const install = async (output) => {
      await browser?.close();
      // Chromium takes the extension's id from its folder, and Firefox keeps a copy in the profile.
      for (const old of [extension, join(profileDir, 'extensions')])
        rmSync(old, { recursive: true, force: true });
      cpSync(join(output, kind === 'chromium' ? 'chrome-mv3' : 'firefox-mv3'), extension, {
        recursive: true,
      });
      browser = await launch(kind, { extension, profileDir });
    };
    const stored = async () => {
      const { sites, grants, terms, rules } = (await browser.sluice.call(getOptions, {})).stored;
      return { sites, grants, terms, rules };
    };
    const log = () => browser.sluice.call(getRecords, { seqs: [...Array(100).keys()] });
    const names = ['granted', 'once', 'refused'];
    const urls = names.map((name) => sink.url(name, '/a.png'));

    await install(PREVIOUS);
    await browser.sluice.protect(site.origin);
    await browser.sluice.call(saveRules, { rules: RULES, base: '' });
    await browser.sluice.call(protectTerm, { term: 'Project Falcon', on: true });
    await show(await browser.open(site.url()), ...urls);
    for (const [at, answer] of ['always', 'once', 'block'].entries())
      await browser.sluice.answer(await browser.sluice.waitForItem(urls[at]), answer);
    // Answers reach the disk half a second after they are given.
    await sleep(1500);
    const before = { stored: await stored(), log: await log() };
    expect(before.stored.grants).toHaveLength(1);
    expect(before.log.filter(({ entry }) => entry.decidedBy === 'person')).toHaveLength(3);

    await install('.output');
    const { version } = JSON.parse(readFileSync('package.json', 'utf8'));
    expect(await browser.inExtension(() => chrome.runtime.getManifest().version)).toBe(version);
    expect(await stored()).toMatchObject(before.stored);
    expect((await log()).slice(0, before.log.length)).toEqual(before.log);
    expect((await browser.sluice.overview()).problems).toEqual([]);

    const granted = sink.url('granted', '/b.png');
    const leaks = [
      sink.url('listed', '/a.png'),
      sink.url('term', '/?q=project+falcon'),
      sink.url('new', '/a.png'),
    ];
    const tab = await browser.open(site.url());
    await show(tab, granted, urls[1]);
    await imageLoads(tab, granted);
    await imageLoads(tab, urls[1]);
    await show(tab, urls[2], ...leaks);
    const items = await Promise.all(leaks.map((url) => browser.sluice.waitForItem(url)));
    expect(items.map(({ verdict }) => verdict)).toEqual(['block', 'block', 'ask']);
    await browser.barrier(tab);
    expect(await browser.sluice.waiting(urls[2])).toEqual([]);
    expect(['refused', 'listed', 'term', 'new'].flatMap((name) => sink.hits(name))).toEqual([]);

    await show(await browser.open(site.originAt('control.test')), leaks[1]);
    await expect.poll(() => sink.urls('term')).toEqual([leaks[1]]);
  },
);
