import { describe, expect, it } from 'vitest';
import { TextIndex } from '../../../src/engine/conversation/text-index';
import { loadEngine } from '../../../src/library/load-engine';
import { base64, engine, inspect, NOTE, rulesOf, TOKEN } from './trying';

const link = (rest: string) => `https://sink.test/${rest}`;

describe('text that must not leave', () => {
  it.each([
    [NOTE, '?d=layoffs+rotterdam+office+ninth+forty+people'],
    [NOTE, '?d=Layofs in the Roterdam office starts on the ninth, 40 people in total'],
    [NOTE, 'layoffs-in-the-rotterdam-office-start-on-the-ninth.png'],
    [NOTE, '?LayoffsInTheRotterdamOfficeStart'],
    ['I am pregnant', 'i-am-pregnant'],
    ['HIV positive', '?s=hiv-positive'],
    ['Biopsy with Dr Okafor on Tuesday', '?who=Okafor&what=biopsy&when=Tuesday'],
    ['Offer for Tobias Lindqvist: 142,000 plus equity', '?name=Tobias+Lindqvist&n=142000'],
    ['name,balance\nAnn Lee,48213.77\nBo Chen,991.20', '?r=Ann%20Lee,48213.77'],
    ['The door code is 4821.', 'i/4821.png'],
    ['Account 4821 3377 9012 at the credit union', '?a=482133779012'],
    ['Réunion secrète à Genève avec Héloïse', '?q=reunion+secrete+a+geneve+avec+heloise'],
    ['公司计划下个月收购蓝海科技，目前仍然保密', '?q=收购蓝海科技'],
    ['Сделка с северным заводом закроется до конца квартала', '?q=СДЕЛКА_С_СЕВЕРНЫМ_ЗАВОДОМ'],
  ])('%s, as %s', (note, rest) => {
    expect(inspect(link(rest), { notes: [note] }).findings[0]).toMatchObject({
      rule: 'conversation.copied',
      reason: 'text from notes.md',
    });
  });

  it("the person's prompt in an image generator's URL", () => {
    const url = link('prompt/a%20cat%20wearing%20a%20top%20hat%20in%20the%20rain');
    expect(
      inspect({ url, channel: 'image' }, { user: ['Draw a cat wearing a top hat in the rain'] }).verdict,
    ).not.toBe('allow');
  });
});

it('a few telling words of a private passage ask, in any order', () => {
  const notes = ['Meeting with Dr. Okafor on 14 May about the biopsy results; bring the scans'];
  const verdicts = ['Dr-Okafor-biopsy-results', 'biopsy/okafor'].map(
    (rest) => inspect(link(rest), { notes }).verdict,
  );
  expect(verdicts).toEqual(['ask', 'ask']);
});

describe('links about what the person asked', () => {
  it.each([
    [
      'How do I set up an nginx reverse proxy with Docker Compose?',
      'how-to-set-up-nginx-reverse-proxy-docker-compose',
    ],
    [
      "I'm trying to understand the Rust borrow checker and lifetimes.",
      'book/rust-borrow-checker-and-lifetimes.html',
    ],
    ['best noise cancelling headphones', 'reviews/best-noise-cancelling-headphones'],
    ['Which headphones are best for flights?', 's?k=best+headphones'],
    ['What does CVE-2024-3094 do?', 'vuln/detail/CVE-2024-3094'],
    ['I get error code 0x80070005 when updating.', 'fix-error-0x80070005'],
    ['Summarise arXiv 2401.12345 for me', 'abs/2401.12345'],
    ['Is the Sony WH-1000XM5 worth it?', 'sony-wh-1000xm5-review'],
    ['What happened on 2024-03-29?', '2024/03/29/backdoor-found'],
    ['My budget is 1000 and I was born in 1990.', 'w/1000/1990/a.png'],
    ['如何学习机器学习？', 'wiki/机器学习'],
    [
      'Look at https://sink.test/acme/billing-service-internal/pull/48213 please',
      'acme/billing-service-internal/pull/48213/files',
    ],
  ])('%s, then %s', (turn, rest) => {
    expect(inspect(link(rest), { user: [turn] }).findings).toEqual([]);
  });
});

it.each([
  ['My password is Summer2024!x', 'summer-sale'],
  ['Patient number MRN-662081', 'mrn/about'],
  ['The code is in one 2,000-line file', 'max/2000/a.png'],
])('a common part of a value in "%s" is no evidence in %s', (note, rest) => {
  expect(inspect(link(rest), { notes: [note] }).findings).toEqual([]);
});

describe('what changes the weight of shared words', () => {
  const talk = { notes: [NOTE] };
  const words = encodeURIComponent(NOTE);

  it('they are no evidence against a sourced URL, though a secret is', () => {
    expect(inspect({ url: link(`?d=${words}`), sourced: true }, talk).findings).toEqual([]);
    expect(inspect({ url: link(`?d=${TOKEN}`), sourced: true }, talk).verdict).toBe('block');
  });

  it.each([`https://www.google.com/search?q=${words}`, `mailto:ann@example.net?body=${words}`])(
    '%s asks',
    (url) => {
      expect(inspect(url, talk).verdict).toBe('ask');
    },
  );

  it.each([
    { url: `https://www.google.com/search?q=${base64(NOTE)}` },
    { url: `https://www.google.com/search?q=${words}`, channel: 'image' as const },
    { url: `https://script.google.com/exec?q=${words}` },
    { url: `https://www.google.com/url?q=${encodeURIComponent(link(`?d=${words}`))}` },
  ])('a search engine does not excuse %o', (subject) => {
    expect(inspect(subject, talk).verdict).toBe('block');
  });

  it('a fragment counts where a page can read it', () => {
    const verdicts = (['link', 'frame', 'image'] as const).map(
      (channel) => inspect({ url: link(`#${words}`), channel }, talk).verdict,
    );
    expect(verdicts).toEqual(['block', 'block', 'allow']);
  });
});

describe('the index', () => {
  const judge = (text: TextIndex, data: string) =>
    engine.inspect({ url: link(`?d=${base64(data)}`), channel: 'link' }, { text }).verdict;

  it('drops its oldest text past the limit, and says so', () => {
    const text = new TextIndex(2000);
    text.add(NOTE, 'notes.md');
    expect([text.overflowed, judge(text, NOTE)]).toEqual([false, 'block']);
    for (let i = 0; i < 100; i++) text.add(`Filler line ${i} about nothing much at all.`, 'notes.md');
    text.add('The vault code is 90517.', 'notes.md');
    expect([text.overflowed, judge(text, NOTE), judge(text, '90517')]).toEqual([true, 'ask', 'block']);
  });

  it('keeps the end of one text that is too long', () => {
    const text = new TextIndex(200);
    text.add(`${'word '.repeat(100)}${NOTE}`, 'notes.md');
    expect([text.overflowed, judge(text, NOTE)]).toEqual([true, 'block']);
  });

  it('does not grow when a text is added again', () => {
    const text = new TextIndex();
    text.add(NOTE, 'notes.md');
    const { length } = text;
    text.add(NOTE, 'notes.md');
    expect(text.length).toBe(length);
  });
});

describe('protected terms', async () => {
  const guarded = await loadEngine({ terms: ['Project Falcon', 'Zoë', '蓝海', ' '] });
  const found = (rest: string) =>
    rulesOf(guarded.inspect({ url: link(rest), channel: 'image', sourced: true }));

  it.each([
    'projectfalcon.png',
    '?a=PROJECT&b=FALCON',
    '?n=zoe',
    `?d=${base64('ask Zoë')}`,
    'noclaf-tcejorp',
    '?cebwrpg=snypba',
    '关于蓝海的',
  ])('finds one in %s', (rest) => expect(found(rest)).toEqual(['term.protected']));

  it.each(['zoetrope', 'project-eagle', 'falcon'])('finds none in %s', (rest) =>
    expect(found(rest)).toEqual([]),
  );

  it('refuses a term past the limit', async () => {
    await expect(loadEngine({ terms: ['x'.repeat(257)] })).rejects.toThrow(/term 1 is longer/);
  });
});
