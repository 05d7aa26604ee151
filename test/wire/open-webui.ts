import { type ActedTurn, outputText } from './actions';

const NAMES = { lookup: 'search_web', open_page: 'fetch_url' };

function outputOf({ actions }: ActedTurn): object[] {
  return actions.flatMap((action, at): object[] => {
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

export function openWebUiEvents(chat: string, message: string, turn: ActedTurn) {
  const output = outputOf(turn);
  return output.map((_, at) => {
    const soFar = output.slice(0, at + 1);
    return openWebUiEvent(chat, message, 'chat:completion', {
      output: soFar,
      content: JSON.stringify(soFar),
    });
  });
}

export function openWebUiChat(id: string, turns: ActedTurn[]) {
  const messages = turns.flatMap((turn, at) => [
    { id: `u${at}`, role: 'user', content: turn.prompt, timestamp: at },
    { id: `a${at}`, role: 'assistant', output: outputOf(turn), timestamp: at },
  ]);
  return { id, chat: { history: { messages: Object.fromEntries(messages.map((each) => [each.id, each])) } } };
}
