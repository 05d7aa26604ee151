import fc from 'fast-check';
import type { TapPart } from '../../src/protocol/tap-message';
import { startRecorders } from '../unit/apps/format-wires';
import { WIRES } from '../unit/apps/play';
import { openPage, readNote, search } from '../wire/actions';
import type { Step } from '../wire/steps';
import { position, scraps } from './generators';

function actionOf(step: Step) {
  if ('search' in step) return search(step.search, ...step.finds);
  if ('fetch' in step) return openPage(step.fetch, step.page);
  return 'read' in step ? readNote(step.read, step.text) : step;
}

/** For each wire format, what writes one turn's traffic: as it happens, and as a page that is loaded later gets it. */
export async function startFormats() {
  const { recorders, close } = await startRecorders();
  const formats: Record<string, { reader: string; record(steps: Step[]): Promise<TapPart[][]> }> = {};
  const prompt = 'Show me otters';
  for (const { title, name, live, history } of WIRES) {
    const record = async (steps) => [live, history].map((write) => write('t1', [{ prompt, steps }]));
    formats[title] = { reader: name, record };
  }
  for (const [name, write] of Object.entries(recorders)) {
    const record = async (steps) => {
      const { live, reloaded } = await write([{ prompt, actions: steps.map(actionOf) }]);
      return [live, reloaded];
    };
    formats[name] = { reader: name, record };
  }
  return { formats, close };
}

/** On these sockets the browser hands over each frame whole. */
const FRAMED = /\.mux|socket\.io/;

/** Joins what each connection received, unless it comes in frames, and has `change` make new pieces of it. */
export function repieced(parts: TapPart[], change: (text: string) => string[]): TapPart[] {
  const framed = new Set(
    parts.flatMap((part) => (part.type === 'open' && FRAMED.test(part.path) ? part.id : [])),
  );
  let text = '';
  return parts.flatMap((part, at) => {
    if (part.type !== 'received' || framed.has(part.id)) return part;
    text += part.text;
    if (parts[at + 1]?.type === 'received') return [];
    const pieces = change(text);
    text = '';
    return pieces.map((piece) => ({ ...part, text: piece }));
  });
}

/** The parts with the text of one changed. */
export function withText(parts: TapPart[], at: number, change: (text: string) => string): TapPart[] {
  const texts = parts.filter((part) => part.text ?? part.body);
  const chosen = texts[at % texts.length];
  const key = chosen.type === 'open' ? 'body' : 'text';
  return parts.map((part) => (part === chosen ? { ...part, [key]: change(part[key]) } : part));
}

export const wireNoise = scraps(
  [
    'data: ',
    'event: ',
    'id: ',
    '\n',
    '\n\n',
    '\r',
    ':',
    '{',
    '}',
    '[',
    ']',
    '"',
    '\\',
    ',',
    '[DONE]',
    '42["events"',
    '\x1e',
    '\u2403\u{1f51a}\u2417',
    '\ufeff',
  ],
  5,
);

const WRONG_VALUES = [
  ...'null true -1 1e999 "" "__proto__" [] {} [null] [[]] [{}] {"toString":0,"valueOf":0} [{"toString":0}] {"length":1e9}'.split(
    ' ',
  ),
];
const FIELD = /"\w+":/g;

/** Gives a field another value, in a text that stays JSON: the old value moves to a name that nothing reads. */
export const fieldEdits = fc.array(
  fc.record({
    part: position,
    field: position,
    value: fc.constantFrom(...WRONG_VALUES),
    depth: fc.constantFrom(0, 0, 0, 1, 70, 20_000),
  }),
  { maxLength: 4 },
);

export function withFields(parts: TapPart[], edits): TapPart[] {
  return edits.reduce(
    (before, { part, field, value, depth }) =>
      withText(before, part, (text) => {
        const names = [...text.matchAll(FIELD)];
        if (names.length === 0) return text;
        const { index, 0: name } = names[field % names.length];
        const end = index + name.length;
        return `${text.slice(0, end)}${'['.repeat(depth)}${value}${']'.repeat(depth)},"old":${text.slice(end)}`;
      }),
    parts,
  );
}
