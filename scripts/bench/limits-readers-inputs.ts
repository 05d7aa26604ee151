// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these strings are shell source.
import type { ToolCall } from '../../src/engine/request';
import type { ReaderName } from '../../src/policy/settings/profile';
import type { TapPart } from '../../src/protocol/tap-message';

/** Inputs that are built to be slow to read, by name. Each is about `size` characters long. */
export type Inputs<Input> = Readonly<Record<string, (size: number) => Input>>;

export const fill = (unit: string, size: number): string => unit.repeat(Math.ceil(size / unit.length));

function list<Item>(size: number, itemSize: number, item: (at: number) => Item): Item[] {
  return Array.from({ length: Math.ceil(size / itemSize) }, (_unused, at) => item(at));
}

const numbered = (size: number, unit: (at: number) => string): string =>
  list(size, unit(size).length, unit).join('');
const nested = (open: string, inner: string, close: string, size: number): string =>
  fill(open, size / 2) + inner + close.repeat(Math.ceil(size / 2 / open.length));
/** It nearly matches at every place of a run of its letter. */
const nearMatch = (size: number): string => `${fill('a', size / 2)}b${fill('a', size / 2)}`;

const bash = (command: string): ToolCall => ({ tool: 'bash', args: { command } });
const python = (code: string): ToolCall => ({ tool: 'python', args: { code } });
const sql = (query: string): ToolCall => ({ tool: 'sql_query', args: { query } });
const read = (path: string): ToolCall => ({ tool: 'read_file', args: { path } });
const pwsh = (command: string): ToolCall => ({ tool: 'powershell', args: { command } });

export const CALLS: Inputs<ToolCall> = {
  'many commands': (size) => bash(fill('ls;', size)),
  'many scripts': (size) => ({ tool: 'bash', args: list(size, 2000, () => ({ cmd: fill('a;', 2000) })) }),
  'many assignments': (size) => bash(fill('a=1;', size)),
  'nested substitutions': (size) => bash(nested('$(', 'ls', ')', size)),
  'unclosed substitutions': (size) => bash(fill('$(( ', size)),
  'open here-documents': (size) => bash(`cat ${fill('<<a', size)}`),
  'nested defaults': (size) => bash(`echo ${nested('${a:-', 'b', '}', size)}`),
  'nested shells': (size) => bash(`${fill('eval ', 100)}: '${fill('a ', size)}'`),
  'nested wrappers': (size) => bash(`${fill('nice ', size)}ls`),
  'a doubling variable': (size) => bash(`a=xx;${fill('a=$a$a;', size)}`),
  'a large variable, copied': (size) => bash(`a=x;${'a=$a$a;'.repeat(19)}${fill('b=${a,,};', size)}`),
  'a replacement that multiplies': (size) =>
    bash(`a=${fill('x', size / 20)};b=\${a//x/${fill('y ', size / 20)}};: $b #${fill('z', size * 0.9)}`),
  'functions that multiply': (size) =>
    bash(numbered(size, (at) => `f${at + 1}() { case a in a) f${at};; b) f${at};; esac; }\n`)),
  'a long function, called often': (size) =>
    bash(`f() { ${fill('a=1;', size / 2)} }; ${fill('f;', size / 2)}`),
  'a variable of many values': (size) =>
    bash(`for a in {1,2,3,4}{1,2,3,4}{1,2,3,4}{1,2,3}; do b=${fill('${a:+}', size)}; done`),
  'commas after a brace': (size) => bash(`echo {a,b}'{${fill(',', size)}'`),
  'many braces': (size) => bash(`echo ${fill('{a,b}', size)}`),
  'unclosed braces': (size) => bash(`echo ${fill('{', size)}`),
  'a large file, read often': (size) => bash(`echo '${fill('a', size / 2)}' >f; ${fill('cat f;', size / 2)}`),
  'a deep directory': (size) =>
    bash(`cd ${fill('a/', size / 2)}; cat ${fill('b ', size / 20)} #${fill('z', size / 2)}`),
  'many patterns of files': (size) => bash(`cat ${fill(`aa${fill('*', 100)} `, size)}`),
  'find with many names': (size) =>
    bash(`find ${fill('a ', size / 100)}${fill('-name b ', size / 25)} #${fill('z', size)}`),
  'xargs with many lines': (size) =>
    bash(
      `echo '${numbered(size / 2, (at) => `${at}\n`)}' | xargs -I{} echo ${fill('{} ', size / 100)} #${fill('z', size / 2)}`,
    ),
  'a long marker that xargs does not find': (size) =>
    bash(`echo a | xargs -I ${nearMatch(size / 10)} echo ${fill('a', size)}`),
  'a long marker for xargs': (size) =>
    bash(`echo a | xargs -I ${nearMatch(size / 10)} echo ${fill('a', size * 0.8)}${nearMatch(size / 10)}`),
  'a long pattern to replace': (size) => bash(`a=${fill('a', size)};echo \${a//${nearMatch(size / 10)}/c}`),
  'one long option': (size) => bash(`curl -${fill('s', size)}`),
  'a long line for a pattern': (size) => bash(`mount 'a${fill('b', size)}'; xxd ${fill('-a', size / 2)}`),
  'a long login': (size) => bash(`curl '${fill(':', size)}@@'`),
  'flags that bypass': (size) => bash(`tool ${fill('--dangerously-skip', size)}.`),
  'unclosed strings in code': (size) => python(`fetch(${fill('\\"', size)}`),
  'unclosed calls in code': (size) => python(fill('exec([', size)),
  'many strings in code': (size) => python(fill('"a",', size)),
  'decoding calls in code': (size) => python(`eval ${fill('from(', size)}`),
  'unclosed PowerShell': (size) => pwsh(fill('`"${', size)),
  'many PowerShell commands': (size) => pwsh(fill('(a);', size)),
  'dots in a command': (size) => ({ tool: 'shell', args: { command: `echo '${fill('[a.', size)}'` } }),
  'SQL: unclosed dollar quotes': (size) => sql(numbered(size, (at) => ` $a${at}`)),
  'SQL: repeated keywords': (size) => sql(fill('update ', size)),
  'SQL: one long word': (size) => sql(`delete from ${fill('update-', size)}`),
  'SQL: many selects': (size) => sql(fill(';select a', size)),
  'a path of escapes': (size) => read(`%${fill('25', size)}`),
  'a path of dots': (size) => read(fill('../', size)),
  'a path of keys': (size) => read(fill(`${fill('key', 250)}/`, size)),
  'a path of brackets': (size) => read(fill('[', size)),
  'a path of settings': (size) => ({ tool: 'write_file', args: { path: fill('.claude/settings', size) } }),
  'an address of at signs': (size) => ({
    tool: 'fetch',
    args: { url: `https://${fill('a', size / 4)}@${fill('a', size / 2)}` },
  }),
  'an address of slashes': (size) => ({
    tool: 'fetch',
    args: { url: `https:${fill('/', size / 4)}a/ ${fill('b ', size * 0.75)}` },
  }),
  'deep arguments': (size) => ({ tool: 'send', args: JSON.parse(nested('{"a":', '1', '}', size * 1.6)) }),
  'deep arguments in a string': (size) => ({ tool: 'bash', args: nested('{"a":', '1', '}', size * 1.6) }),
  'a long name over many values': (size) => ({
    tool: 'bash',
    args: { [fill('aB', size / 2)]: list(size / 2, 5, (at) => at % 2 === 0) },
  }),
  'a long language over many values': (size) => ({
    tool: 'bash',
    args: { lang: fill('aB', size / 2), ...Object.fromEntries(list(size / 2, 10, (at) => [`k${at}`, 'a'])) },
  }),
};

export const PASTED: Inputs<string> = {
  'open here-documents': (size) => `cat ${fill('<<a', size)}`,
  'a long marker': (size) => `cat <<${fill('a', size)}`,
  'escaped quotes': (size) => `echo "${fill('\\"', size)}`,
  'unfinished commands': (size) => `Run this.\n${fill('ls -l |\n', size)}`,
  'open tags': (size) => `ls ${fill('<a', size)}`,
  'open brackets': (size) => `ls ${fill('[a', size)}`,
  spaces: (size) => `ls${fill(' ', size)}a`,
  'many fences': (size) => fill('```sh\nls\n```\n', size),
  'many calls': (size) => fill('{"command":"ls"}\n', size),
  'deep JSON': (size) => nested('[', '', ']', size),
};

/** What a page's tap would report to one reader. */
export interface Stream {
  reader: ReaderName;
  parts: TapPart[];
}

function stream(reader: ReaderName, path: string, body: object, pieces: readonly string[]): Stream {
  const text = JSON.stringify(body);
  const start: TapPart = path.endsWith('/ws') ? { type: 'sent', id: 1, text } : { type: 'stream', id: 1 };
  const received = pieces.map((piece): TapPart => ({ type: 'received', id: 1, text: piece }));
  return {
    reader,
    parts: [
      { type: 'open', id: 1, method: 'POST', path, body: text },
      start,
      ...received,
      { type: 'end', id: 1 },
    ],
  };
}

const sse = (data: unknown): string => `data: ${JSON.stringify(data)}\n\n`;
const inPieces = (text: string): string[] => text.match(/.{1,16}/gs) ?? [];
const agUiPieces = (pieces: readonly string[]): Stream =>
  stream('ag-ui', '/run', { messages: [] }, [
    sse({ type: 'RUN_STARTED', threadId: 't', runId: 'r' }),
    ...pieces,
  ]);
const agUi = (events: readonly object[]): Stream => agUiPieces(events.map(sse));
const deerFlow = (event: string, all: readonly unknown[]): Stream =>
  stream(
    'deerflow',
    '/api/threads/t/runs/stream',
    {},
    all.map((data) => `event: ${event}\n${sse(data)}`),
  );
const khoj = (events: readonly object[]): Stream =>
  stream(
    'khoj',
    '/api/chat/ws',
    { q: 'a', conversation_id: 't' },
    events.map((event) => `${JSON.stringify(event)}\u2403\u{1f51a}\u2417`),
  );
const words = (delta: string, messageId = 'm'): object => ({
  type: 'TEXT_MESSAGE_CONTENT',
  messageId,
  delta,
});
const piece = (toolCallId: string, delta: string): object => ({
  type: 'TOOL_CALL_CHUNK',
  toolCallId,
  toolCallName: 'a',
  delta,
});
const result = (toolCallId: string, content: string): object => ({
  type: 'TOOL_CALL_RESULT',
  toolCallId,
  content,
});
const fetched = (said: string, pages: readonly string[], name = 'web_fetch'): Stream =>
  deerFlow('messages', [
    [{ type: 'ai', id: 'a', content: said, tool_calls: [{ id: 'c', name, args: {} }] }],
    ...pages.map((content, id) => [{ type: 'tool', id, tool_call_id: 'c', content }]),
  ]);
const urls = (size: number): string => numbered(size, (at) => `http://a.b/${at} `);

/** A few words to an event. With the events' own text, they are as long as `text`. */
const answerEvents = (text: string): object[] =>
  inPieces(text.slice(0, text.length / 5)).map((delta) => words(delta));

export const streamedAnswer = (text: string): Stream => agUi(answerEvents(text));

/** An ordinary turn: half of it is a tool's result, and half the model's answer. */
export function streamedTurn(text: string): Stream {
  const half = text.length / 2;
  return agUi([piece('c', '{}'), result('c', text.slice(0, half)), ...answerEvents(text.slice(half))]);
}

export const STREAMS: Inputs<Stream> = {
  'one line in small pieces': (size) => agUiPieces(inPieces(sse(words(fill('a', size))))),
  'an event of many lines': (size) => agUiPieces([`${fill('data:\n', size)}\n`]),
  'lines that end in a return': (size) => agUiPieces([fill(':\r', size)]),
  'many tiny events': (size) => agUiPieces([fill('data:{}\n\n', size)]),
  'two voices in turn': (size) =>
    agUi([
      words(fill('a', 4096), '0'),
      words(fill('a', 4096), '1'),
      ...list(size, 70, (at) => words('a', `${at % 2}`)),
    ]),
  'deep JSON': (size) => agUiPieces([`data: {"type":"CUSTOM","value":${nested('[', '', ']', size)}}\n\n`]),
  'arguments that never close': (size) =>
    agUi([piece('c', `["${fill('a', size / 2)}`), ...list(size / 2, 80, () => piece('c', '}'))]),
  'the same in LangGraph': (size) =>
    deerFlow(
      'messages',
      [`["${fill('a', size / 2)}`, ...list(size / 2, 90, () => '}')].map((args) => [
        { tool_call_chunks: [{ name: 'a', index: 0, args }] },
      ]),
    ),
  'braces and spaces': (size) => agUi([piece('c', `${fill(`}${fill(' ', 100)}`, size)}a`)]),
  'many open calls': (size) => agUi(list(size, 80, (at) => piece(`c${at}`, '['))),
  'a large call, answered often': (size) =>
    agUi([
      piece('c', JSON.stringify({ a: fill('a', size / 2) })),
      ...list(size / 2, 70, (at) => result('c', `${at}`)),
    ]),
  'repeated snapshots': (size) =>
    deerFlow(
      'values',
      list(size, size / 50, (turn) => ({
        messages: list(size / 50, 45, (id) => ({
          type: id % 2 ? 'ai' : 'human',
          id,
          content: `${id || turn}`,
        })),
      })),
    ),
  'a page of URLs': (size) => fetched('', [urls(size)]),
  'a page of URLs after a long answer': (size) => fetched(fill('a.b/', size / 2), [urls(size / 2)]),
  'many pages after a long answer': (size) =>
    fetched(
      fill('a.b/', size / 2),
      list(size / 2, 100, (at) => `http://a.b/${at}`),
    ),
  'an unknown tool after a long answer': (size) =>
    fetched(
      fill('a%20', size / 2),
      list(size / 2, 1000, (at) => urls(1000).replaceAll('a.b', `a${at}`)),
      'other',
    ),
  'URLs that nearly stand everywhere': (size) =>
    fetched(
      `${fill('a', size / 2)} ${nearMatch(16)}/${nearMatch(16)}`,
      list(size / 2, 4000, (at) => `http://${nearMatch(16)}/${nearMatch(4000 + 2 * at)}`),
    ),
  'a URL of punctuation': (size) => fetched('', [fill('http://a.b/.....', size)]),
  'broken escapes': (size) => fetched(fill('%ff ', size), ['http://a.b/']),
  'many searches in Khoj': (size) =>
    khoj([
      ...list(size / 2, 60, (at) => ({ type: 'status', data: `Searching the web\n- ${at}` })),
      {
        type: 'references',
        data: { onlineContext: Object.fromEntries(list(size / 2, 12, (at) => [`q${at}`, {}])) },
      },
    ]),
  'a Khoj event in small pieces': (size) =>
    stream('khoj', '/api/chat/ws', { q: 'a', conversation_id: 't' }, inPieces(fill('a', size))),
  'stored steps of many calls': (size) =>
    stream('deerflow', '/api/threads/t/runs/r/events', {}, [
      JSON.stringify(
        [
          { tool_calls: list(size / 2, 3, () => ({})) },
          ...list(size / 2, 90, () => ({ kind: 'tool', tool_name: 'a' })),
        ].map((step, at) => ({ event_type: 'subagent.step', content: { ...step, message_index: at } })),
      ),
    ]),
  'many attachments in LibreChat': (size) =>
    stream('librechat', `/api/messages/${'0'.repeat(36)}`, {}, [
      JSON.stringify([
        {
          conversationId: 't',
          isCreatedByUser: false,
          attachments: list(size / 2, 3, () => ({})),
          content: list(size / 2, 21, () => ({ type: 'tool_call' })),
        },
      ]),
    ]),
};
