import { type ActedTurn, outputText, sse } from './actions';
import { piecesOf } from './steps';

const NAMES = { lookup: 'websearch', open_page: 'webfetch' };

export const openCodeEvent = (type: string, properties: object) =>
  sse({ directory: '/project', payload: { type, properties } });

/** One turn as it is stored. Each step of the model is a message. */
export function openCodeMessages(sessionID: string, { prompt, actions }: ActedTurn) {
  const parts = actions.map((action) => {
    if ('say' in action) return { type: 'text', text: action.say };
    const end = action.failed
      ? { status: 'error', error: action.output }
      : { status: 'completed', output: outputText(action) };
    return {
      type: 'tool',
      tool: NAMES[action.tool] ?? action.tool,
      callID: 'call_0',
      state: { ...end, input: action.args },
    };
  });
  return [{ type: 'text', text: prompt }, ...parts].map((part, at) => {
    const messageID = `msg ${sessionID} ${prompt} ${at}`;
    const info = { id: messageID, sessionID, role: at === 0 ? 'user' : 'assistant' };
    return { info, parts: [{ ...part, id: `prt ${messageID}`, messageID, sessionID }] };
  });
}

export function openCodeEvents(sessionID: string, turn: ActedTurn): string[] {
  const event = (type: string, properties: object) => openCodeEvent(type, { sessionID, ...properties });
  const events = openCodeMessages(sessionID, turn).flatMap(({ info, parts: [part] }) => {
    const updated = (change: object) => event('message.part.updated', { part: { ...part, ...change } });
    const before =
      'state' in part
        ? [
            updated({ state: { status: 'pending', input: {} } }),
            updated({ state: { status: 'running', input: part.state.input } }),
          ]
        : piecesOf(info.role === 'user' ? '' : part.text).map((delta) =>
            event('message.part.delta', { partID: part.id, delta }),
          );
    return [event('message.updated', { info }), ...before, updated({})];
  });
  const status = (type: string) => event('session.status', { status: { type } });
  return [status('busy'), ...events, status('idle')];
}
