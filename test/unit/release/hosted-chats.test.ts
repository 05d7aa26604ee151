import { describe, expect, it } from 'vitest';
import { writeState } from '../../../src/background/storage/state-database';
import { FakeExtension } from '../background/support/fake-extension';

const STARTED_RELAXED = [
  'https://chatgpt.com',
  'https://claude.ai',
  'https://copilot.microsoft.com',
  'https://chat.deepseek.com',
  'https://gemini.google.com',
  'https://www.perplexity.ai',
  // The first-run page also lists the person's own profiles.
  'https://notes.example',
];
const CHOSEN_RELAXED = ['http://localhost:3000', 'https://app.khoj.dev'];
const [CHATGPT, CLAUDE] = STARTED_RELAXED;
const OLD = {
  version: 1,
  sites: [...STARTED_RELAXED, ...CHOSEN_RELAXED].map((origin) => ({ origin, mode: 'relaxed' })),
  profiles: ['{version: 1, id: notes, name: Notes, origins: [https://notes.example]}'],
};

async function upgrade(settings = OLD) {
  const sluice = await FakeExtension.install();
  await writeState('settings', settings);
  await sluice.restart();
  return sluice;
}

async function stateOf(sluice) {
  const { sites, movedToStandard } = await sluice.call('get-overview', {});
  const relaxed = sites.filter(({ mode }) => mode === 'relaxed').map(({ origin }) => origin);
  return { relaxed, movedToStandard };
}

async function importFile(sluice, file) {
  const { base } = await sluice.call('preview-import', { file });
  await sluice.press('import-settings', { file, base });
}

describe('hosted chats that version 1 stored as relaxed', () => {
  it('hold a composed image, with a notice that lasts until it is dismissed', async () => {
    const sluice = await upgrade();
    await sluice.open(CHATGPT).show('https://pixels.test/kqzvwx.png');
    expect([sluice.sent, sluice.items.length]).toEqual([[], 1]);
    await sluice.restart();
    expect(await stateOf(sluice)).toEqual({ relaxed: CHOSEN_RELAXED, movedToStandard: STARTED_RELAXED });
    await sluice.press('dismiss-mode-notice', {});
    await sluice.restart();
    expect(await stateOf(sluice)).toEqual({ relaxed: CHOSEN_RELAXED, movedToStandard: [] });
  });

  it('stay relaxed once the person chooses that, also through an old export', async () => {
    const sluice = await upgrade();
    await sluice.press('update-site', { origin: CHATGPT, mode: 'relaxed' });
    await sluice.press('unprotect-site', { origin: CLAUDE });
    await sluice.restart();
    const relaxed = [CHATGPT, ...CHOSEN_RELAXED];
    expect(await stateOf(sluice)).toEqual({ relaxed, movedToStandard: STARTED_RELAXED.slice(2) });
    await importFile(sluice, JSON.stringify({ format: 'sluice-settings', ...OLD }));
    expect((await stateOf(sluice)).relaxed).toEqual(relaxed);
  });

  it('are tightened in an old export, and not in a new one', async () => {
    const sluice = await FakeExtension.install();
    await importFile(sluice, JSON.stringify({ format: 'sluice-settings', ...OLD }));
    expect(await stateOf(sluice)).toEqual({ relaxed: CHOSEN_RELAXED, movedToStandard: STARTED_RELAXED });
    await sluice.press('update-site', { origin: CHATGPT, mode: 'relaxed' });
    const file = await sluice.call('export-settings', { terms: false });
    const elsewhere = await FakeExtension.install();
    await importFile(elsewhere, file);
    expect(await stateOf(elsewhere)).toEqual({ relaxed: [CHATGPT, ...CHOSEN_RELAXED], movedToStandard: [] });
  });

  it('leave a strict one strict', async () => {
    const sluice = await upgrade({ version: 1, sites: [{ origin: CHATGPT, mode: 'strict' }] });
    expect(await sluice.call('get-overview', {})).toMatchObject({
      sites: [{ mode: 'strict' }],
      movedToStandard: [],
    });
  });
});
