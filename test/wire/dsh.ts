import { piecesOf, type Step, type Turn } from './steps';

interface SessionEvent {
  type: string;
  seq: number;
  data: object;
}

type Frame =
  | { type: 'session/event'; sessionId: string; event: SessionEvent }
  | { type: 'host/session-added'; sessionId: string; parentSessionId: string; origin: 'subagent' };

export const dshFrame = (payload: { type: string }) =>
  JSON.stringify({ type: 'server-request', rpcId: 'rpc', method: payload.type, payload });

export const dshReply = (value: object) =>
  JSON.stringify({ type: 'server-response', rpcId: 'rpc', result: { ok: true, value } });

const blocks = (text: string) => [{ type: 'text', text }];

function callOf(
  step: Exclude<Step, { say: string }>,
): [name: string, args: object, text: string, meta?: object] {
  if ('search' in step) {
    const text = `Sources:\n${step.finds.map((url) => `- [A result](${url})`).join('\n')}`;
    const sources = step.finds.map((url) => ({ url, title: 'A result' }));
    return ['web_search', { queries: [step.search] }, text, { sources }];
  }
  if ('fetch' in step)
    return ['web_fetch', { url: step.fetch }, `Fetched ${step.fetch} (HTTP 200)\n\n${step.page}`];
  if ('read' in step) return ['read', { file_path: step.read }, `<content>\n1: ${step.text}\n</content>`];
  if ('subagent' in step) return ['subagent', { prompt: 'Look into it' }, 'started subagent'];
  return [step.tool, step.args, step.result];
}

/** What the two sockets of 0.1.0 carry, by turn. */
export function dshFrames(sessionId: string, turns: Turn[]): Frame[][] {
  let seq = 0;
  return turns.map(({ prompt, steps }, turn) => {
    const frames: Frame[] = [];
    const add = (type: string, data: object) =>
      frames.push({ type: 'session/event', sessionId, event: { type, seq: seq++, data } });
    add('turn/start', { turn });
    add('user/message', { role: 'user', content: blocks(prompt), source: { kind: 'user' } });
    for (const [at, step] of steps.entries()) {
      const place = { turn, step: at };
      if ('say' in step) {
        for (const text of piecesOf(step.say)) {
          add('assistant/chunk', { ...place, chunk: { type: 'text-delta', index: 0, text } });
        }
        add('assistant/message', { ...place, message: { role: 'assistant', content: blocks(step.say) } });
        continue;
      }
      const [name, args, text, meta] = callOf(step);
      const callId = `call_${at}`;
      add('tool/call', { ...place, callId, name, arguments: JSON.stringify(args) });
      if ('subagent' in step) {
        const child = `child-${turn}-${at}`;
        frames.push({
          type: 'host/session-added',
          sessionId: child,
          parentSessionId: sessionId,
          origin: 'subagent',
        });
        frames.push(...dshFrames(child, [{ prompt: 'Look into it', steps: step.subagent }]).flat());
      }
      const content = [{ type: 'tool-result', toolCallId: callId, content: blocks(text), isError: false }];
      add('tool/result', { ...place, message: { role: 'user', content }, meta });
    }
    add('turn/end', { turn });
    return frames;
  });
}

export function dshHistory(sessionId: string, turns: Turn[]): string {
  const events = dshFrames(sessionId, turns)
    .flat()
    .flatMap((frame) => (frame.sessionId === sessionId && 'event' in frame ? { event: frame.event } : []));
  return dshReply({ events, hasMore: false });
}
