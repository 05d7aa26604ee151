import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, onTestFinished, test } from 'vitest';
import { BROWSERS, launch, startSink, startSite } from '../../harness';
import { CHAT_PAGE, fateOf } from './options-page';

const ruleWith = (pattern) => `rules: [{id: ticket, reason: a ticket, pattern: '${pattern}', action: block}]`;

describe.runIf(BROWSERS.includes('firefox'))('patterns in Firefox', () => {
  test('the package holds re2js and nothing of re2-wasm', () => {
    const read = (name) => readFileSync(`.output/firefox-mv3/${name}`, 'utf8');
    const names = readdirSync('.output/firefox-mv3', { recursive: true }).filter((name) =>
      /\.\w+$/.test(name),
    );
    const trace = /re2[-.]wasm|wasm-unsafe-eval|WrappedRE2/;
    expect(names.filter((name) => trace.test(name + read(name)))).toEqual([]);
    expect(read('THIRD-PARTY-NOTICES.md')).toContain('## re2js');
  });

  test('the editor checks a pattern, and the saved one stops a leak, also after a wake', async () => {
    const [sink, site, browser] = await Promise.all([
      startSink(),
      startSite({ '/': CHAT_PAGE }),
      launch('firefox'),
    ]);
    onTestFinished(() => Promise.all([browser.close(), sink.close(), site.close()]));
    await browser.sluice.protect(site.origin, { mode: 'relaxed' });
    const chat = await browser.open(site.url('/'));
    const fate = (name, file) => fateOf(browser, sink, chat, sink.url(name, `/${file}.png`));
    expect(await fate('control', 'TKT-4821')).toBe('sent');

    const edit = async (pattern) => {
      const page = await browser.openExtensionPage('options.html');
      await page.click('a[href="#rules"]');
      await page.click({ text: 'Your rule file' });
      await page.type('.cm-content', ruleWith(pattern));
      return page;
    };
    const shows = (page, text) => page.waitFor((each) => document.body.textContent.includes(each), text);
    await shows(await edit('tkt-**'), 'not a valid RE2 pattern: invalid nested repetition operator: **');
    const page = await edit(String.raw`(?i)tkt-\pN+`);
    await page.click({ text: 'Save' });
    await shows(page, 'Saved, and in force');
    expect([await fate('leak', 'TKT-4821'), await fate('plain', 'TKT-none')]).toEqual(['block', 'sent']);
    await browser.stopBackground();
    expect([await fate('woken', 'TKT-4822'), await fate('still', 'TKT-none')]).toEqual(['block', 'sent']);
  });
});
