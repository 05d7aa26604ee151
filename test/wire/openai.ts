import { type ActedTurn, type Action, outputText, sse } from './actions';
import { piecesOf } from './steps';

const chunk = (delta: object, finish: string | null = null) =>
  sse({ object: 'chat.completion.chunk', choices: [{ index: 0, delta, finish_reason: finish }] });

// Every call has the same id, as with some local models.
const call = (name: string, args: string) => ({
  index: 0,
  id: 'call_0',
  function: { name, arguments: args },
});

export function openAiReply(action: Action): string[] {
  const deltas =
    'say' in action
      ? piecesOf(action.say).map((content) => ({ content }))
      : [
          { tool_calls: [call(action.tool, '')] },
          ...piecesOf(JSON.stringify(action.args)).map((piece) => ({
            tool_calls: [{ index: 0, function: { arguments: piece } }],
          })),
        ];
  return [...deltas.map((delta) => chunk(delta)), chunk({}, 'stop'), 'data: [DONE]\n\n'];
}

export function openAiMessages(turns: ActedTurn[]): object[] {
  return turns.flatMap(({ prompt, actions }) => [
    { role: 'user', content: prompt },
    ...actions.flatMap((action): object[] =>
      'say' in action
        ? [{ role: 'assistant', content: action.say }]
        : [
            { role: 'assistant', tool_calls: [call(action.tool, JSON.stringify(action.args))] },
            { role: 'tool', tool_call_id: 'call_0', content: outputText(action) },
          ],
    ),
  ]);
}
