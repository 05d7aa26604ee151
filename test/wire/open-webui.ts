import { type ActedTurn, outputText } from './actions';
import { piecesOf } from './steps';

const NAMES = { lookup: 'search_web', open_page: 'fetch_url' };

function outputOf({ actions }: ActedTurn) {
  return actions.flatMap((action, at) => {
    if ('say' in action)
      return [{ type: 'message', id: `m${at}`, content: [{ type: 'output_text', text: action.say }] }];
    const common = { call_id: 'call_0', status: 'completed' };
    const name = NAMES[action.tool] ?? action.tool;
    return [
      { ...common, type: 'function_call', name, arguments: JSON.stringify(action.args) },
      { ...common, type: 'function_call_output', output: [{ type: 'input_text', text: outputText(action) }] },
    ];
  });
}

/** The argument of a Socket.IO event named `events`. */
export const openWebUiEvent = (chat: string, message: string, type: string, data: object) => ({
  chat_id: chat,
  message_id: message,
  data: { type, data },
});

/** A fetched page is cited under its address, with the start of its text. */
export const pageCitation = (url: string, text: string) => ({
  source: { name: url, id: url },
  document: [text],
  metadata: [{ source: url, name: url, url }],
});

/** Each item of the output comes by itself, with its place, and the whole list at the end. */
export function openWebUiEvents(chat: string, message: string, turn: ActedTurn) {
  const output = outputOf(turn);
  const event = (type: string, data: object) => openWebUiEvent(chat, message, type, data);
  const events = output.flatMap((item, at) => {
    const step = (type: string, more: object) =>
      event('response:completion', { type: `response.${type}`, output_index: at, ...more });
    if (item.type === 'message')
      return piecesOf(item.content[0].text).map((delta) => step('output_text.delta', { delta }));
    const done = step('output_item.done', { item });
    if (item.type === 'function_call') {
      const added = step('output_item.added', { item: { ...item, arguments: '', status: 'in_progress' } });
      return [added, step('function_call_arguments.delta', { delta: item.arguments }), done, done];
    }
    const { name, arguments: args } = output[at - 1];
    return name === 'fetch_url'
      ? [event('source', pageCitation(JSON.parse(args).url, item.output[0].text)), done]
      : [done];
  });
  return [
    event('chat:active', { active: true }),
    ...events,
    event('chat:completion', { done: true, output }),
  ];
}

export function openWebUiChat(id: string, turns: ActedTurn[]) {
  const messages = turns.flatMap((turn, at) => [
    { id: `u${at}`, role: 'user', content: turn.prompt, timestamp: at },
    { id: `a${at}`, role: 'assistant', output: outputOf(turn), timestamp: at },
  ]);
  return { id, chat: { history: { messages: Object.fromEntries(messages.map((each) => [each.id, each])) } } };
}
