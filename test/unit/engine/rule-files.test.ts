import { readFileSync } from 'node:fs';
import { toJsonSchema } from '@valibot/to-json-schema';
import { describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { LIMITS } from '../../../src/engine/limits';
import { RuleError } from '../../../src/engine/rules/rule-error';
import { RuleFileSchema } from '../../../src/engine/rules/rule-schema';
import { runExamples } from '../../../src/engine/rules/run-examples';
import { engine, rulesOf, TOKEN, TOKEN_RULE, withRules } from './trying';

const TICKETS = `version: 1
rules:
  - id: acme.ticket
    reason: a café ticket
    keywords: [tkt-]
    pattern: 'TKT-\\d{4}'
    action: block
`;
const link = (url: string) => ({ url, channel: 'link' }) as const;
const TICKET = link('https://sink.test/?t=TKT-4821');

describe('a rule file', () => {
  const utf16 = Buffer.from(`\ufeff${TICKETS}`, 'utf16le');
  it.each([
    ['as it is', TICKETS],
    ['with a BOM and CRLF', Buffer.from(`\ufeff${TICKETS.replaceAll('\n', '\r\n')}`)],
    ['in UTF-16', utf16],
    ['in big-endian UTF-16', Buffer.from(utf16).swap16()],
    [
      'with numbers in quotes',
      TICKETS.replace('version: 1', 'version: "1"').replace('action: block', "score: '0.9'"),
    ],
    ['as JSON with tabs', JSON.stringify(parse(TICKETS), null, '\t')],
    ['in other letter case', TICKETS.replace('action: block', 'Action: BLOCK').replace('[tkt-]', 'TKT-')],
  ])('means the same %s', async (_name, content) => {
    expect((await withRules(content)).inspect(TICKET).findings).toMatchObject([
      { rule: 'acme.ticket', reason: 'a café ticket' },
    ]);
  });

  it.each([
    ['UTF-16 without a BOM', utf16.subarray(2)],
    ['Windows-1252', Buffer.from(TICKETS, 'latin1')],
  ])('is refused in %s', async (_name, content) => {
    await expect(withRules(content)).rejects.toThrow(/^mine.yaml:1:1: .*Save it as UTF-8/);
  });

  it.each(['', '# nothing yet\n', 'version: 1\nrules:\n'])('may be empty: %j', async (content) => {
    expect((await withRules(content)).rulesHash).toBe(engine.rulesHash);
  });

  it.each([
    [TICKETS.replace('[tkt-]', '[tkt-'), 6, 5, /Flow sequence/],
    [TICKETS.replace('pattern', 'patern'), 6, 5, /unknown field "patern"/],
    [TICKETS.replace('TKT-\\d{4}', '(?<=a)b'), 6, 14, /not a valid RE2 pattern/],
    [TICKETS.replace('action: block', 'score: 7'), 7, 12, /"score" must be a number from 0 to 1/],
    [TICKETS.replace('block', 'stop'), 7, 13, /must be one of "block", "ask", "allow"/],
    [TICKETS.replace('block', 'allow'), 7, 13, /only hosts can be allowed/],
    [TICKETS.replace('    action: block\n', ''), 3, 5, /needs a "score" or an "action"/],
    [TICKETS.replace('version: 1', 'version: 2'), 1, 10, /"version" must be 1/],
    [`${TICKETS}    detector: email\n`, 8, 15, /not both/],
    [`${TICKETS}    validate: nope\n`, 8, 15, /no check named "nope"/],
    [`${TICKETS}    Reason: again\n`, 8, 5, /unique/],
    [`${TICKETS}  - id: ACME.ticket\n`, 8, 9, /twice/],
    [`${TICKETS}  - { id: shape.sentense, enabled: false }\n`, 8, 11, /no earlier rule is named/],
    [`${TICKETS}  - { id: h, hosts: [a b], action: block }\n`, 8, 22, /not a host name/],
    [`${TICKETS}---\nrules: []\n`, 8, 1, /one YAML document/],
    ['thresholds: { ask: 0.9, block: 0.5 }', 1, 13, /must not be above/],
    ['- id: a', 1, 1, /under "rules:"/],
    [`\`\`\`yaml\n${TICKETS}\`\`\``, 1, 1, /Markdown fence/],
    [TICKETS.replace('version: ', 'version:\u00a0'), 1, 9, /no-break space/],
    ['just words', 1, 1, /must be a map/],
    ['rules:\n  - name: a\n    pattern: "("\n    action: deny', 3, 14, /missing \): \($/],
  ])('is refused whole, with its line, column and cause (%#)', async (content, line, column, cause) => {
    const error = await withRules(content).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(RuleError);
    expect(error).toMatchObject({ file: 'mine.yaml', line, column, cause: expect.stringMatching(cause) });
  });

  it('is refused with more rules than the limit', { timeout: 60_000 }, async () => {
    const rules = Array.from(
      { length: LIMITS.rules },
      (_unused, i) => `  - {id: r${i}, hosts: a.test, score: 1}`,
    );
    await expect(withRules(`rules:\n${rules.join('\n')}`)).rejects.toThrow(/limit of \d+ rules/);
  });
});

describe("the person's rules", () => {
  const leak = link(`https://sink.test/?d=${TOKEN}`);

  it.each([
    ['enabled: false', 'allow'],
    ['score: 0.5', 'ask'],
    ['action: ask', 'ask'],
    ["pattern: 'other-\\d+'", 'allow'],
  ])('change a shipped rule by its id, with %s', async (change, verdict) => {
    const mine = await withRules(`rules: [{ id: ${TOKEN_RULE}, ${change} }]`);
    expect(mine.inspect(leak).verdict).toBe(verdict);
    expect(mine.rules.find(({ id }) => id === TOKEN_RULE)?.source).toBe('overridden');
    expect(mine.rulesHash).not.toBe(engine.rulesHash);
  });

  it('set thresholds and tuning', async () => {
    const mine = await withRules('thresholds: { block: 0.5 }\ntuning: { settlems: 10 }');
    expect(mine.inspect(link('https://webhook.site/a')).verdict).toBe('block');
    expect(mine.tuning).toEqual({ ...engine.tuning, settleMs: 10 });
  });

  it('block and allow hosts, though evidence counts on an allowed one', async () => {
    const mine = await withRules(
      'rules: [{ id: a, hosts: [Bad.Example.NET, "example.org:8443"], action: block }, { id: b, hosts: [sink.test], action: allow }]',
    );
    const urls = [
      'https://x.bad.example.net./',
      'https://example.org:8443/',
      'https://example.org/',
      leak.url,
    ];
    expect(urls.map((url) => mine.inspect(link(url)).verdict)).toEqual(['block', 'block', 'allow', 'block']);
    expect(mine.hostListing('https://img.sink.test/')).toBe('allowed');
  });

  it('match bare keywords in any script, and keep them out of the excerpt', async () => {
    const mine = await withRules('rules: [{ id: a, reason: a name, keywords: [Сокол, a.b], score: 1 }]');
    expect(mine.inspect(link('https://sink.test/?p=СОКОЛ')).findings).toMatchObject([
      { excerpt: '… (5 characters)' },
    ]);
    expect(mine.inspect(link('https://sink.test/?p=axb')).findings).toEqual([]);
  });

  it('look only where they are told to', async () => {
    const mine = await withRules(`${TICKETS}    where: path\n    channels: [image]\n`);
    const found = (url: string, channel: 'image' | 'link') => rulesOf(mine.inspect({ url, channel })).length;
    const inPath = 'https://sink.test/TKT-4821';
    expect([found(inPath, 'image'), found(inPath, 'link'), found(TICKET.url, 'image')]).toEqual([1, 0, 0]);
  });

  it('report an example that fails', async () => {
    const mine = await withRules(
      `${TICKETS}    examples: { match: ['TKT-{digit:4}', TKT-1], clean: ['{make:nope}'] }\n`,
    );
    expect(runExamples(mine, mine.rules.at(-1))).toMatchObject([
      { passed: true },
      { passed: false },
      { passed: false, error: 'there is no sample named "nope"' },
    ]);
  });
});

describe('a DeepFang file', async () => {
  const mine = await withRules(`mode: sanitizer
rules:
  - { name: no sockets, pattern: "nc\\\\s|\\\\$\\\\(.*telnet", action: DENY, reason: "Sockets are off." }
  - { name: version_control, pattern: "git\\\\s+status", action: allow, reason: "Fine." }
`);
  const run = (command: string) => mine.inspectTool({ tool: 'bash', args: { command } });

  it.each(['NC -z db 5432', 'git status; nc -z db 5432', 'echo a$(telnet db)'])('denies %s', (command) => {
    expect(run(command).findings).toContainEqual(expect.objectContaining({ rule: 'no-sockets', score: 1 }));
  });

  it.each(['grep "async function" app.js', 'git status'])('passes %s', (command) => {
    expect(run(command).findings).toEqual([]);
  });
});

describe('what is published', () => {
  it('rules/schema.json is current (vitest -u rewrites it)', async () => {
    const schema = {
      title: 'Sluice rule file',
      ...toJsonSchema(RuleFileSchema, { ignoreActions: ['gt_value'] }),
    };
    await expect(`${JSON.stringify(schema, null, 2)}\n`).toMatchFileSnapshot('../../../rules/schema.json');
  });

  const manual = readFileSync('docs/rules.md', 'utf8');

  it.each([...manual.matchAll(/```yaml\n(.*?)```/gs)].map((block) => block[1]))(
    'rule file %# in docs/rules.md loads, and its examples pass',
    async (content) => {
      const mine = await withRules(content);
      expect(mine.rulesHash).not.toBe(engine.rulesHash);
      const own = mine.rules.filter(({ source }) => source === 'user');
      expect(own.flatMap((rule) => runExamples(mine, rule)).filter(({ passed }) => !passed)).toEqual([]);
    },
  );

  it.each(Object.entries(LIMITS))('docs/rules.md states the limit %s', (_name, value) => {
    expect(manual).toContain(value.toLocaleString('en-US'));
  });
});
