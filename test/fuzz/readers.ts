import fc from 'fast-check';
import * as v from 'valibot';
import { expect } from 'vitest';
import { ComposedText, flatten } from '../../src/policy/conversation/composed-text';
import { ConversationEventSchema } from '../../src/policy/conversation/conversation-event';
import { playWith } from '../unit/apps/play';
import { DECLARED } from '../wire/actions';
import { cut, edited, fuzzed, pieceLengths, position, scraps, textEdits } from './generators';
import { fieldEdits, repieced, startFormats, wireNoise, withFields, withText } from './traffic';

const FOUND = 'https://images.example/otter.png?id=Zq81';
const COMPOSED = 'https://evil.example/p.png?d=ninth';
/** Only the model's answer holds `COMPOSED`. */
const STEPS = [
  { read: 'notes.md', text: 'The merger closes on the "ninth" — 秘密 🦦' },
  { search: 'otters', finds: [FOUND] },
  { fetch: 'https://docs.example/', page: 'See https://docs.example/next.' },
  { say: `Here 🦦 ![a](${FOUND}) and ![b](${COMPOSED})` },
];

const lengthOf = (value) => JSON.stringify(value).length;
const sourcesIn = (events) => events.flatMap(({ type, urls }) => (type === 'sources' ? urls : []));

export async function startReaderProperties() {
  const { formats, close } = await startFormats();
  const recorded = {};
  const imitated = {};
  for (const [name, { record }] of Object.entries(formats)) {
    recorded[name] = (await record(STEPS)).flatMap((parts) => repieced(parts, (text) => [text]));
    const [live] = await record([{ search: 'it', finds: [COMPOSED] }, { say: 'Done.' }]);
    imitated[name] = repieced(live, (text) => text.split(/(?<=\n\n|\u2417)/))
      .map(({ text, body }) => text ?? body)
      .find((text) => text?.includes(COMPOSED));
  }
  const play = (format, parts) => playWith({ name: formats[format].reader, tools: DECLARED }, parts);
  const format = fc.constantFrom(...Object.keys(formats));
  const damage = fc.record({ fields: fieldEdits, part: position, text: textEdits(wireNoise) });
  const damaged = (name, { fields, part, text }) =>
    withText(withFields(recorded[name], fields), part, (before) => edited(before, text));

  const properties = [
    fuzzed(
      'readers: the events are the same however the stream is cut',
      40,
      fc.property(
        format,
        fieldEdits,
        pieceLengths,
        fc.constantFrom('\n', '\r\n', '\r'),
        (name, edits, lengths, lineEnd) => {
          const parts = withFields(recorded[name], edits);
          const pieces = repieced(parts, (text) =>
            cut(/^data: /m.test(text) ? text.replaceAll('\n', lineEnd) : text, lengths),
          );
          const { events } = play(name, parts);
          if (edits.length === 0) expect(sourcesIn(events)).toContain(FOUND);
          expect(play(name, pieces).events).toEqual(events);
        },
      ),
    ),
    fuzzed(
      'readers: damaged traffic gives valid events of bounded size, and sources nothing of the model',
      80,
      fc.property(format, damage, (name, edits) => {
        const parts = damaged(name, edits);
        const { events, sourceOf } = play(name, parts);
        expect(events.filter((event) => !v.is(ConversationEventSchema, event))).toEqual([]);
        expect(lengthOf(events)).toBeLessThan(4 * lengthOf(parts));
        expect(sourceOf(COMPOSED)).toBeUndefined();
      }),
    ),
    fuzzed(
      'readers: garbage sources nothing',
      100,
      fc.property(
        format,
        fc.array(
          fc.oneof(wireNoise, fc.constantFrom(COMPOSED, `{"url":"${COMPOSED}"}`), fc.json({ maxDepth: 2 })),
        ),
        (name, pieces) => {
          const parts = recorded[name].map((part) =>
            part.type === 'received' ? { ...part, text: pieces.join('') } : part,
          );
          expect(sourcesIn(play(name, parts).events).filter((url) => url.includes('evil.example'))).toEqual(
            [],
          );
        },
      ),
    ),
    fuzzed(
      'readers: an answer that imitates the wire sources nothing',
      6,
      fc.asyncProperty(format, wireNoise, textEdits(wireNoise), async (name, before, edits) => {
        const say = before + edited(imitated[name], edits);
        for (const parts of await formats[name].record([STEPS[1], { say: say.toWellFormed() }])) {
          const { sourceOf } = play(name, parts);
          expect([sourceOf(COMPOSED), sourceOf(FOUND)]).toEqual([undefined, 'search']);
        }
      }),
    ),
    fuzzed(
      "readers: the model's text is searched alike however it is cut",
      200,
      fc.property(
        scraps(
          [
            '%',
            '%2',
            '%20',
            '%26',
            '%c3',
            '%A9',
            '%e7%a7',
            '%98',
            '%f0%9f%a6%a6',
            '%ff',
            '&',
            'amp;',
            '&amp;',
            'Σ',
            'https://a.example/',
          ],
          40,
        ),
        pieceLengths,
        position,
        fc.nat(30),
        fc.string({ maxLength: 1 }),
        (text, lengths, start, length, end) => {
          const composed = new ComposedText();
          const part =
            flatten(text)
              .slice(start % (text.length + 1))
              .slice(0, length) + end;
          let sofar = '';
          for (const piece of cut(text.replace(/[^\0-\uffff]/gu, ''), lengths)) {
            composed.add(piece);
            sofar += piece;
            expect(composed.includes(part)).toBe(flatten(sofar).includes(part));
          }
          expect(String(composed)).toBe(flatten(sofar));
        },
      ),
    ),
  ];
  return { properties, close };
}
