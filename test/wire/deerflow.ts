import { piecesOf, type Step, type Turn } from './steps';

// biome-ignore lint/suspicious/noExplicitAny: messages are built and taken apart freely here.
type Message = Record<string, any>;

export const sse = (event: string, data: unknown) => `event: ${event}\ndata: ${JSON.stringify(data)}\n\n`;

function callOf(step: Exclude<Step, { say: string }>): [name: string, args: object, result: string] {
  if ('search' in step) {
    const results = step.finds.map((url) => ({ title: 'A result', image_url: url, thumbnail_url: url }));
    return ['image_search', { query: step.search }, JSON.stringify({ query: step.search, results }, null, 2)];
  }
  if ('fetch' in step) return ['web_fetch', { url: step.fetch }, step.page];
  if ('read' in step) return ['read_file', { path: `/mnt/user-data/uploads/${step.read}` }, step.text];
  if ('subagent' in step)
    return ['task', { description: 'Research', prompt: 'Look into it' }, 'Task Succeeded.'];
  return [step.tool, step.args, step.result];
}

function messagesOf(step: Step, id: string): Message[] {
  if ('say' in step) return [{ type: 'ai', id, content: step.say, tool_calls: [] }];
  const [name, args, content] = callOf(step);
  return [
    { type: 'ai', id, content: '', tool_calls: [{ id: `call-${id}`, name, args }] },
    { type: 'tool', id: `result-${id}`, name, tool_call_id: `call-${id}`, content },
  ];
}

function chunksOf({ id, content, tool_calls: [call] }: Message): Message[] {
  const base = { type: 'AIMessageChunk', id, content: '', tool_calls: [], tool_call_chunks: [] };
  if (!call) return piecesOf(content).map((piece) => ({ ...base, content: piece }));
  return [
    {
      ...base,
      tool_calls: [{ ...call, args: {} }],
      tool_call_chunks: [{ index: 0, id: call.id, name: call.name, args: '' }],
    },
    ...piecesOf(JSON.stringify(call.args)).map((args) => ({
      ...base,
      tool_call_chunks: [{ index: 0, id: null, name: null, args }],
    })),
  ];
}

/** The thread's messages, as its state and its history hold them. */
export function deerflowMessages(turns: Turn[]): Message[] {
  return turns.flatMap(({ prompt, steps }, turn) => [
    { type: 'human', id: `human-${turn}`, content: [{ type: 'text', text: prompt }] },
    ...steps.flatMap((step, at) => messagesOf(step, `${turn}-${at}`)),
  ]);
}

export function deerflowHistory(turns: Turn[]) {
  const data = deerflowMessages(turns).map((content, seq) => ({ run_id: 'run', seq, content }));
  return { data, has_more: false };
}

/** The events of the last turn's run. */
export function deerflowRun(thread: string, turns: Turn[]): string[] {
  const turn = turns.length - 1;
  const state = deerflowMessages([...turns.slice(0, -1), { ...turns[turn], steps: [] }]);
  const events = [
    sse('metadata', { run_id: `run-${turn}`, thread_id: thread }),
    sse('values', { messages: state }),
  ];
  for (const [at, step] of turns[turn].steps.entries()) {
    for (const message of messagesOf(step, `${turn}-${at}`)) {
      if (message.type === 'tool' && 'subagent' in step) {
        const task = { task_id: message.tool_call_id };
        events.push(sse('custom', { type: 'task_started', ...task }));
        for (const inner of step.subagent.flatMap((each, index) => messagesOf(each, `sub-${index}`))) {
          events.push(sse('custom', { type: 'task_running', ...task, message: inner }));
        }
      }
      const node = message.type === 'ai' ? 'model' : 'tools';
      const pieces = message.type === 'ai' ? chunksOf(message) : [message];
      events.push(...pieces.map((piece) => sse('messages', [piece, { langgraph_node: node }])));
      state.push(message);
      events.push(sse('updates', { [node]: { messages: [message] } }), sse('values', { messages: state }));
    }
  }
  return [...events.map((event, id) => event.replace(/\n$/, `id: ${id}\n\n`)), sse('end', null)];
}

/** A call whose result was too large, and a step that reads some of it back from its file. */
export function deerflowSaved(tool: string, args: object, output: string) {
  const path = `/mnt/user-data/outputs/.tool-results/${tool}-0123456789ab.txt`;
  const result = [
    `[Full ${tool} output saved to ${path} (13000 chars, ~3250 tokens).]`,
    `[Preview kind: ${output.startsWith('{') ? 'json' : 'text'}.]`,
    ...output.split('\n').slice(0, 5),
  ].join('\n');
  const readBack = (text: string): Step => ({ tool: 'read_file', args: { path }, result: text });
  return { path, step: { tool, args, result }, readBack };
}

/** A sub-agent's steps as they are stored: without ids. */
export function deerflowSteps(task: string, steps: Step[]) {
  return steps
    .flatMap((step) => messagesOf(step, ''))
    .map(({ type: kind, content: text, name, tool_calls: calls }, index) => ({
      event_type: 'subagent.step',
      content: {
        task_id: task,
        message_index: index + 1,
        kind,
        text,
        tool_name: name,
        tool_calls: calls?.map((call: Message) => ({ name: call.name, args: call.args })),
      },
    }));
}

/** The hidden message that quotes an answer: to the side chat of `parent`, or else within one thread. */
export function deerflowQuote(text: string, parent?: string): Message {
  const marks = parent
    ? { sidecar_context: true, parent_thread_id: parent }
    : { conversation_quote_context: true };
  return {
    type: 'human',
    content: [{ type: 'text', text }],
    additional_kwargs: { hide_from_ui: true, ...marks },
  };
}
