import { expect, it } from 'vitest';
import { openPage, readNote, search } from '../../wire/actions';
import { openCodeEvent, openCodeEvents, openCodeMessages } from '../../wire/opencode';
import { exchange, playWith } from './play';

const [FOUND, EVIL] = ['img', 'evil'].map((name) => `https://${name}.example/otter.png`);
const play = (...parts) => playWith({}, ...parts);
const history = (messages: object[], query = 'limit=20') =>
  exchange(`/session/ses_1/message?${query}`, [JSON.stringify(messages)]);
const stream = (...events: string[]) => exchange('/global/event', events);

it('takes nothing from a session that the page has not opened', () => {
  const events = openCodeEvents('ses_2', { prompt: 'Go', actions: [readNote('a.md', 'A note')] });
  expect(play(stream(...events)).events).toEqual([]);
});

it("counts a sub-agent's work in its parent, and its prompt as the model's words", () => {
  const { sourceOf, of } = play(
    history([]),
    stream(
      openCodeEvent('session.created', { sessionID: 'ses_2', info: { id: 'ses_2', parentID: 'ses_1' } }),
      ...openCodeEvents('ses_2', {
        prompt: `Find ${EVIL}`,
        actions: [search('otters', FOUND, EVIL), readNote('a.md', 'A note')],
      }),
    ),
  );
  expect([FOUND, EVIL].map((url) => sourceOf(url, 'ses_1'))).toEqual(['search', undefined]);
  expect(of('private')).toMatchObject([{ thread: 'ses_1', origin: 'a.md' }]);
});

it('knows that a full page of history lacks the start, until the page before it has come', () => {
  const messages = openCodeMessages('ses_1', {
    prompt: 'Go',
    actions: [{ say: 'Yes' }, openPage('https://a.example/', FOUND)],
  });
  const end = () => history(messages.slice(1), 'limit=2');
  const partly = play(end());
  expect([partly.conversation('ses_1').startMissing, partly.sourceOf(FOUND, 'ses_1')]).toEqual([
    true,
    undefined,
  ]);
  expect(
    play(end(), history(messages.slice(0, 1), 'limit=2&before=m')).conversation('ses_1').startMissing,
  ).toBe(false);
});

it('sources nothing after a kind of message that it does not know', () => {
  const events = openCodeEvents('ses_1', { prompt: 'Go', actions: [search('otters', FOUND)] });
  const novel = openCodeEvent('message.chunk', { sessionID: 'ses_1', text: FOUND });
  expect(play(history([]), stream(novel, ...events)).sourceOf(FOUND, 'ses_1')).toBeUndefined();
});
