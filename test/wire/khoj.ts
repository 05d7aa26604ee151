import { answerOf, piecesOf, type Step, type Turn } from './steps';

export const DELIMITER = '␃🔚␗';

export const khojEvent = (type: string, data: unknown) => JSON.stringify({ type, data });

/** Khoj does all its research first, and tells of the results once, before it answers. */
function research(steps: Step[]) {
  const statuses: string[] = [];
  const references = {
    context: [] as object[],
    onlineContext: {} as Record<string, object>,
    codeContext: {},
  };
  for (const step of steps) {
    if ('search' in step) {
      statuses.push(`**Searching the web for**: \n- ${step.search}`);
      references.onlineContext[step.search] = {
        organic: step.finds.map((link) => ({ title: 'A result', link })),
      };
    } else if ('fetch' in step) {
      statuses.push(`**Browsing**: \n- ${step.fetch}`);
      references.onlineContext.page = { webpages: [{ link: step.fetch, snippet: step.page }] };
    } else if ('read' in step) {
      references.context.push({ compiled: step.text, file: `/home/notes/${step.read}` });
    } else if ('tool' in step) {
      statuses.push('**Running code snippet**');
      references.codeContext = {
        run: { code: JSON.stringify(step.args), results: { std_out: step.result } },
      };
    }
  }
  return { statuses, references };
}

/** The frames of one turn. The delimiter travels in a frame of its own. */
export function khojFrames({ steps }: Turn): string[] {
  const { statuses, references } = research(steps);
  return [
    khojEvent('metadata', { turnId: 'turn' }),
    ...statuses.map((status) => khojEvent('status', status)),
    khojEvent('references', references),
    khojEvent('start_llm_response', ''),
    ...piecesOf(answerOf(steps)),
    khojEvent('end_llm_response', ''),
    khojEvent('end_response', ''),
  ].flatMap((event) => [event, DELIMITER]);
}

/** Version 1 has other words for its steps, and announces each piece of the answer. */
export function khoj1Pieces(turn: Turn): string[] {
  return khojFrames(turn)
    .map((frame) =>
      frame
        .replace('Searching the web', 'Searching the Internet')
        .replace('**Browsing', '**Reading web pages'),
    )
    .flatMap((frame) =>
      frame === DELIMITER || frame.startsWith('{')
        ? frame
        : [khojEvent('start_llm_response', ''), DELIMITER, frame],
    );
}

/** `last` is the page's `n`: how many messages it wants from the end. */
export function khojHistory(thread: string, turns: Turn[], last = 0) {
  const chat = turns.flatMap(({ prompt, steps }) => {
    const { statuses, references } = research(steps);
    const trainOfThought = statuses.map((data) => ({ type: 'status', data }));
    return [
      { by: 'you', message: prompt },
      { by: 'khoj', message: answerOf(steps), trainOfThought, ...references },
    ];
  });
  return { status: 'ok', response: { chat: chat.slice(-last), conversation_id: thread } };
}
