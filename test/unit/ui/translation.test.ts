import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { builtLocales, translatedLocales, translationOf } from '../../../scripts/build/locales';
import { mergedMessages } from '../../../scripts/build/messages';
import { englishMessage } from '../../../src/background/activity/english-message';
import { createSluice } from '../../../src/library/library';
import { loadEngine } from '../../../src/library/load-engine';
import { parseSiteAddress } from '../../../src/policy/address';
import { PHRASE_GROUPS, type PhraseGroup, reasonText, SLOT, translated } from '../../../src/protocol/phrases';
import { itemSentence } from '../../../src/ui/queue/item-sentence';
import { errorText } from '../../../src/ui/shared/words';
import { heldCall, leaking } from '../../browser/surfaces/overviews';

const english = mergedMessages();
const built = builtLocales();
vi.mock('webextension-polyfill', () => {
  const getMessage = (name: string, values: string | string[] = []) =>
    (built.zh_CN[name] ?? built.en[name])?.message.replace(/\$(\d)/g, (_, at) => [values].flat()[at - 1]) ??
    '';
  return { default: { i18n: { getMessage } } };
});

const textUnder = (...roots: string[]) =>
  roots
    .flatMap((root) =>
      readdirSync(root, { recursive: true, encoding: 'utf8' }).map((path) => join(root, path)),
    )
    .filter((path) => /\.(tsx?|yaml)$/.test(path))
    .map((path) => readFileSync(path, 'utf8'))
    .join('\n');
const all = (text: string, pattern: RegExp) =>
  [...new Set([...text.matchAll(new RegExp(pattern, 'g'))].map((match) => match.findLast(Boolean)))].sort();
const engine = await loadEngine();

describe.each(translatedLocales())('%s', (locale) => {
  const { messages, phrases } = translationOf(locale);
  const { pluralCategories } = new Intl.PluralRules(messages.language).resolvedOptions();
  const wanted = Object.keys(english).filter(
    (name) =>
      pluralCategories.includes('one') || !(name.endsWith('_one') && english[name.replace(/one$/, 'other')]),
  );
  const pairs = Object.values(phrases).flatMap((group) => Object.entries(group));

  test('no message is missing', () => {
    const missing = wanted
      .filter((name) => !messages[name])
      .map((name) => `"${name}": "${english[name].message}"`);
    expect(missing, `Add to locales/${locale}/messages.json:\n${missing.join('\n')}\n`).toEqual([]);
  });

  test('no message is unused', () => {
    expect(Object.keys(messages).filter((name) => !wanted.includes(name))).toEqual([]);
  });

  test('each message has the placeholders of the English, and none that a browser would take for a named one', () => {
    const differs = ([name, text]) =>
      /\$\w+\$/.test(text) ||
      String(all(text, /\$\d/)) !== String(all(english[name]?.message ?? text, /\$\d/));
    expect(Object.entries(messages).filter(differs)).toEqual([]);
    expect(messages.extension_description.length).toBeLessThanOrEqual(132);
  });

  test('each phrase is in a known group, and has the slots of its English', () => {
    expect(PHRASE_GROUPS).toEqual(expect.arrayContaining(Object.keys(phrases)));
    expect(pairs.filter(([from, to]) => String(all(from, SLOT)) !== String(all(to, SLOT)))).toEqual([]);
  });

  test('no phrase is unused: the code or the rules still have its words', () => {
    const code = textUnder('src', 'rules');
    // The code may put a phrase together at its punctuation, and make a plural of it.
    const isWritten = (part: string) => code.includes(part.trim().replace(/s$/, ''));
    const unused = pairs.filter(([from]) => !from.split(/\{\w+\}|[.,:"]/).every(isWritten));
    expect(unused.map(([from]) => from)).toEqual([]);
  });

  test("no shipped rule's reason is missing", () => {
    expect(
      [...new Set(engine.rules.map(({ reason }) => reason))].filter((each) => !phrases.reason[each]),
    ).toEqual([]);
  });
});

describe('in Chinese', () => {
  const untranslated = (group: PhraseGroup, texts: string[]) =>
    texts.filter((text) => translated(group, text) === text);

  test('no refusal that a control can meet is missing', () => {
    const code = textUnder(
      'src/background',
      'src/content',
      'src/apps',
      'src/policy/settings',
      'src/policy/approvals',
    );
    const sentences = all(code, /(?:new Error\(|refusal: )\s*(?:'([A-Z].*\.)'|"([A-Z].*\.)"|`([A-Z$].*\.)`)/);
    expect(sentences.length).toBeGreaterThan(40);
    // These tell of a fault in a program, and no control shows them.
    const isInternal = /^The message has no|^This sender|^This frame|greeted twice|^The reader has gone/;
    const shown = sentences
      .filter((text) => !isInternal.test(text))
      .map((text) => text.replace(/\$\{.*?\}/g, '7'));
    expect(untranslated('status', shown)).toEqual([]);
  });

  test("no name that a reader gives to an app's private text is missing", () => {
    const names = all(textUnder('src/apps'), /\.private\(.*(?:'([a-z]+ [a-z ]+)'|"([a-z]+ [a-z' ]+)")\);/);
    expect(names.length).toBeGreaterThan(8);
    expect(untranslated('origin', names)).toEqual([]);
  });

  test("the engine's findings keep no English words but names", async () => {
    const sluice = await createSluice();
    const lines = readFileSync('test/unit/engine/verdicts.jsonl', 'utf8').trim().split('\n');
    const findings = lines.flatMap((line) => sluice.check(JSON.parse(line).case).findings);
    expect(findings.length).toBeGreaterThan(20);
    const texts = findings.flatMap((finding) => [
      reasonText(finding),
      translated('place', finding.place),
      ...finding.decodings.map((name) => translated('decoding', name)),
    ]);
    expect(
      [...new Set(texts)].filter((text) => /\b(?!punycode|deflate|gzip|npm|age)[a-z]{2,}\b/.test(text)),
    ).toEqual([]);
  });

  test.each([
    [
      'reason',
      'text from your message (split over several requests)',
      '你的消息中的文字（分散在多个请求中）',
    ],
    ['reason', 'words from the output of read_mail', 'read_mail 的输出中的词语'],
    ['reason', 'text from $& {1} path.md', '$& {1} path.md中的文字'],
    ['place', 'parameters, joined', '各参数（拼接后）'],
    ['place', 'path of the URL in parameter 2', '第 2 个参数所含网址的路径'],
    ['change', 'Port 3080 no longer shielded', '不再屏蔽端口 3080'],
    [
      'change',
      'Allowed bash for one command for one conversation',
      '已在一次对话中允许 bash（仅限一条命令）',
    ],
    ['status', 'Something that no table has.', 'Something that no table has.'],
  ] as const)('%s: %s', (group, text, expected) => {
    expect(translated(group, text)).toBe(expected);
  });

  test("a person's own reason stays as written, even in the form of a shipped one", () => {
    expect(reasonText({ kind: 'secret', reason: 'text from our wiki' })).toBe('text from our wiki');
  });

  test('the log is written in English, and shown in Chinese', () => {
    const modes = ['mode_relaxed', 'mode_strict'].map((name) => englishMessage(name));
    const summary = englishMessage('change_mode_tightened', modes);
    expect(summary).toBe('Mode tightened from Relaxed to Strict');
    expect(translated('change', summary)).toBe('模式已从宽松收紧为严格');
  });

  test('a wrong address is explained', () => {
    const explained = (address: string) => {
      try {
        return parseSiteAddress(address);
      } catch (cause) {
        return errorText(cause);
      }
    };
    expect(explained('3000')).toBe(
      '“3000”不是某一个网站的地址。如果是这台电脑上的端口，请写成 localhost:3000。',
    );
    for (const address of ['', 'ftp://a.test', 'a b', 'https//a.test', '/x/y', 'me@a.test', '1.2.3'])
      expect(explained(address)).toMatch(/。$/);
  });

  test('a sentence has no English part, and no space follows a full stop', () => {
    const [note] = leaking().findings;
    const findings = [note, { ...note, kind: 'personal', reason: 'a phone number' } as const];
    expect(itemSentence(leaking({ findings }))).toBe(
      '此图片会把notes.md中的文字和电话号码发送到 pixels.test。',
    );
    expect(itemSentence(heldCall('https://a.test/', { carries: ['密码'] }))).toMatch(
      /a\.test。它含有密码。$/,
    );
  });
});
