import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { STREAMS } from '../../../scripts/bench/limits-readers-inputs';
import { Provenance } from '../../../src/policy/conversation/provenance';
import { isShippedSkill, withoutShippedSkills } from '../../../src/policy/tools/shipped-skills';
import { sse } from '../../wire/actions';
import { socketFrames, streamed } from './format-wires';
import { dsh, exchange, khoj, play, playWith } from './play';

const SIZE = 40_000;
const URL = 'https://evil.example/p.png?d=ninth';
const START = sse({ type: 'RUN_STARTED', threadId: 't', runId: 'r' });
const said = (delta) => sse({ type: 'TEXT_MESSAGE_CONTENT', messageId: 'm', delta });

describe('a reader', () => {
  it.each(['arguments that never close', 'the same in LangGraph', 'a large call, answered often'])(
    'parses and writes little JSON for %s',
    (name) => {
      const { reader, parts } = STREAMS[name](SIZE);
      const [parse, stringify] = [vi.spyOn(JSON, 'parse'), vi.spyOn(JSON, 'stringify')];
      onTestFinished(() => void vi.restoreAllMocks());
      play(reader, parts);
      const texts = [
        ...parse.mock.calls.map(([text]) => text),
        ...stringify.mock.results.map(({ value }) => value),
      ];
      expect(texts.join('').length).toBeLessThan(4 * SIZE);
    },
  );

  it('keeps the words in deeply nested data, and reads on in the same piece', () => {
    const deep = `data: {"type":"CUSTOM","value":${'['.repeat(50_000)}"${URL}"${']'.repeat(50_000)}}\n\n`;
    const { provenance } = play(
      'ag-ui',
      streamed('/run', {}, [START + deep + said('The end')]),
    ).conversation();
    expect([URL, 'The end'].map((text) => provenance.wasComposed(text))).toEqual([true, true]);
  });

  it('reads the last event of a stream whose lines end in returns', () => {
    const text = (START + said('The end')).replaceAll('\n', '\r');
    expect(play('ag-ui', streamed('/run', {}, [text])).of('model')).toHaveLength(1);
  });

  it('reads on after a number that is an object', () => {
    const choices = [{ index: { toString: 0, valueOf: 0 }, delta: { content: 'Yes' } }];
    expect(play('openai', streamed('/v1', { messages: [] }, [sse({ choices })])).of('model')).toHaveLength(1);
  });

  it('reads on after a Socket.IO packet that is not JSON', () => {
    const parts = socketFrames([
      { chat_id: 't1', message_id: 'm', data: { type: 'message', data: { content: 'Yes' } } },
    ]);
    parts.at(-2).text = `42["events",{\x1e${parts.at(-2).text}`;
    expect(play('open-webui', parts).of('model')).toHaveLength(1);
  });

  it.each([khoj, dsh])('reads a history of $name that comes in pieces', ({ name, history }) => {
    const parts = history('t1', [{ prompt: 'Hello', steps: [{ say: 'Yes' }] }]).flatMap((part) =>
      part.type === 'received' ? [...part.text].map((text) => ({ ...part, text })) : part,
    );
    expect(play(name, parts).of('user')).toMatchObject([{ text: 'Hello' }]);
  });

  it("reads LibreChat's reply after an empty piece", () => {
    const parts = exchange('/api/agents/chat/agents', ['', '{"conversationId":"t1"}'], {
      text: 'Hello',
      endpoint: 'agents',
    });
    expect(playWith({}, parts).of('user')).toHaveLength(1);
  });
});

describe("looking for a page's URLs in the model's text", () => {
  function sourced(text: string, urls: string[]) {
    const provenance = new Provenance();
    provenance.addComposed(text);
    for (const url of urls) provenance.addSource(url, 'page');
    return { provenance, count: urls.filter((url) => provenance.sourceOf(url)).length };
  }
  const numbered = (length, make) => Array.from({ length }, (_, at) => make(at));

  it('stays exact for thousands of URLs beside a long conversation', () => {
    const text = numbered(15_000, (at) => `See https://docs.example/guide/${at}/start for that.`).join('\n');
    const { provenance, count } = sourced(
      text,
      numbered(5000, (at) => `https://docs.example/guide/${at}/next-steps`),
    );
    expect([count, provenance.mayLackSources]).toEqual([5000, false]);
  });

  it('still knows its sources after a long conversation has shown many pictures', () => {
    const provenance = new Provenance();
    provenance.addComposed('The harbour lies north of the old town. '.repeat(8000));
    for (let at = 0; at < 1000; at++) {
      const url = `https://pictures.example/photo${at}.png`;
      provenance.addComposed(`![](${url})\n`);
      expect(provenance.wasComposed(url)).toBe(true);
    }
    expect(provenance.mayLackSources).toBe(false);
  });

  it('sources nothing more, and says so, once text that is made to be slow has used up its credit', () => {
    const { provenance, count } = sourced(
      'z'.repeat(900_000),
      numbered(500, (at) => `http://a.b/${at}`),
    );
    expect(count).toBeLessThan(100);
    expect(new Provenance(provenance.snapshot()).mayLackSources).toBe(true);
  });

  it('finds an echo whose escape was cut by a source, or follows a broken escape', () => {
    const { provenance } = sourced('%ff%65vil.example/p.png?d=%6', ['https://docs.example/']);
    provenance.addComposed('einth');
    expect(provenance.wasComposed(URL)).toBe(true);
  });
});

it("takes only paths that stay in DeerFlow's own skills for those", () => {
  const paths = ['/mnt/skills/public/a/SKILL.md', '/mnt/skills/public/../custom/a', '/mnt/skills/custom/a'];
  expect(paths.map(isShippedSkill)).toEqual([true, false, false]);
  expect(paths.map(withoutShippedSkills)).toEqual(['', ...paths.slice(1)]);
});
