import { type ActedTurn, outputText, sse } from './actions';

export function langGraphState(turns: ActedTurn[]) {
  const messages = turns.flatMap(({ prompt, actions }, turn) => [
    { type: 'human', id: `h${turn}`, content: prompt },
    ...actions.flatMap((action, at): object[] => {
      const id = `${turn}-${at}`;
      if ('say' in action) return [{ type: 'ai', id, content: action.say }];
      return [
        { type: 'ai', id, content: '', tool_calls: [{ id, name: action.tool, args: action.args }] },
        { type: 'tool', id: `r${id}`, tool_call_id: id, name: action.tool, content: outputText(action) },
      ];
    }),
  ]);
  return { values: { messages }, next: [] };
}

/** The last turn, in the mode `values`. */
export function langGraphRun(turns: ActedTurn[]): string[] {
  const { messages } = langGraphState(turns).values;
  const before = langGraphState(turns.slice(0, -1)).values.messages.length;
  const states = messages.slice(before).map((_, at) => ({ messages: messages.slice(0, before + at + 1) }));
  return [sse({ run_id: 'run-1' }, 'metadata'), ...states.map((state) => sse(state, 'values'))];
}
