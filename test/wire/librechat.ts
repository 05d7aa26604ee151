import { type ActedTurn, type Action, outputText, sse } from './actions';
import { piecesOf } from './steps';

type Call = Extract<Action, { tool: string }>;

function toolCall(action: Call, id: string) {
  const name = action.tool === 'lookup' ? 'web_search' : action.tool;
  const found = action.output?.results?.map(({ url }) => ({ link: url }));
  const output = found ? found.map(({ link }) => `URL: ${link}`).join('\n') : outputText(action);
  const attachments = found ? [{ type: 'web_search', toolCallId: id, web_search: { organic: found } }] : [];
  return { call: { id, name, args: JSON.stringify(action.args), output }, attachments };
}

function answerOf(conversationId: string, { actions }: ActedTurn, turn: number) {
  const made = actions.map((action, at) => ('say' in action ? action : toolCall(action, `${turn}-${at}`)));
  return {
    ...{ conversationId, isCreatedByUser: false, text: '' },
    content: made.map((each) =>
      'say' in each ? { type: 'text', text: each.say } : { type: 'tool_call', tool_call: each.call },
    ),
    attachments: made.flatMap((each) => ('say' in each ? [] : each.attachments)),
  };
}

export function libreChatMessages(conversationId: string, turns: ActedTurn[]) {
  return turns.flatMap((turn, at) => [
    { conversationId, isCreatedByUser: true, text: turn.prompt },
    answerOf(conversationId, turn, at),
  ]);
}

/** The last turn. */
export function libreChatStream(conversationId: string, turns: ActedTurn[]): string[] {
  const turn = turns.length - 1;
  const steps = turns[turn].actions.flatMap((action, at): object[] => {
    const id = `step-${at}`;
    if ('say' in action) {
      const piece = (text: string) => ({ id, delta: { content: [{ type: 'text', text }] } });
      return piecesOf(action.say).map((text) => ({ event: 'on_message_delta', data: piece(text) }));
    }
    const { call, attachments } = toolCall(action, `${turn}-${at}`);
    const stepDetails = { type: 'tool_calls', tool_calls: [{ id: call.id, name: call.name, args: {} }] };
    return [
      { event: 'on_run_step', data: { id, stepDetails } },
      ...piecesOf(call.args).map((args) => ({
        event: 'on_run_step_delta',
        data: { id, delta: { tool_calls: [{ args }] } },
      })),
      ...attachments.map((data) => ({ event: 'attachment', data })),
      { event: 'on_run_step_completed', data: { result: { id, tool_call: call } } },
    ];
  });
  const final = { final: true, responseMessage: answerOf(conversationId, turns[turn], turn) };
  return [{ created: true, message: { conversationId } }, ...steps, final].map((event) =>
    sse(event, 'message'),
  );
}
