import { type ActedTurn, outputText } from './actions';
import { piecesOf } from './steps';

export const packet = (name: string, data: unknown) => `42${JSON.stringify([name, data])}`;

export const chainlitConnect = (sessionId: string, threadId = '') =>
  `40${JSON.stringify({ clientType: 'webapp', sessionId, threadId })}`;

/** The finished steps of one turn, as they are stored. */
export function chainlitSteps(threadId: string, { prompt, actions }: ActedTurn) {
  const steps = actions.map((action) =>
    'say' in action
      ? { type: 'assistant_message', name: 'Assistant', output: action.say }
      : {
          ...{ type: 'tool', name: action.tool, input: JSON.stringify(action.args, null, 4) },
          ...{ output: outputText(action), isError: action.failed ?? false },
        },
  );
  return [{ type: 'user_message', name: 'User', output: prompt }, ...steps].map((step, at) => ({
    ...{ id: `${prompt} ${at}`, threadId, end: '2026-01-01T00:00:00Z' },
    ...step,
  }));
}

/** What the server sends for one turn. A tool's input comes only with its output. */
export function chainlitFrames(threadId: string, turn: ActedTurn): string[] {
  const frames = chainlitSteps(threadId, turn)
    .slice(1)
    .flatMap((step) => {
      if (step.type === 'tool') {
        return [
          packet('new_message', { ...step, input: '', output: '', end: null }),
          packet('update_message', step),
        ];
      }
      const [first, ...rest] = piecesOf(step.output);
      const tokens = rest.map((token) =>
        packet('stream_token', { id: step.id, token, isSequence: false, isInput: false }),
      );
      return [packet('stream_start', { ...step, output: first }), ...tokens, packet('new_message', step)];
    });
  return [
    packet('task_start', {}),
    packet('first_interaction', { thread_id: threadId }),
    ...frames,
    packet('task_end', {}),
  ];
}
