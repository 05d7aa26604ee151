import { contentText, type Fields, fields, items, number, string } from '../common/json';
import { type ReplyFormat, readSent } from '../common/reply-reader';
import type { ThreadLog } from '../common/thread-log';

const WORDS = ['reasoning_content', 'reasoning', 'content', 'refusal'];

/** OpenAI's chat completions. The page runs the tools, so their results are in its next request. */
export const openAi: ReplyFormat = {
  matches: ({ method, body, first }) =>
    method === 'POST' && Array.isArray(body.messages) && Array.isArray(first.choices),

  readRequest: ({ messages }, log) => readSent(items(messages), log, readMessage),

  eventReader: (log) => (chunk) => {
    if (!Array.isArray(chunk.choices)) return 'error' in chunk || 'usage' in chunk;
    return readChoices(chunk.choices, '', log);
  },
};

/** `scope` keeps one message's pieces and calls apart from another's. Returns whether each choice was understood. */
export function readChoices(choices: readonly unknown[], scope: string, log: ThreadLog): boolean {
  let understood = true;
  for (const choice of choices.map(fields)) {
    const delta = fields(choice.delta);
    const voice = `${scope}${number(choice.index ?? 0)}`;
    for (const key of WORDS) log.transcript.modelPiece(`${voice} ${key}`, contentText(delta[key], ''));
    // `function_call` is the older form of a call.
    const pieces = delta.function_call ? [{ function: delta.function_call }] : items(delta.tool_calls);
    for (const { index, id, function: called } of pieces.map(fields)) {
      const { name, arguments: args } = fields(called);
      const piece = { id: string(id) && scope + string(id), tool: string(name), args: string(args) };
      log.callPiece(`${voice} ${number(index ?? 0)}`, piece);
    }
    if (choice.finish_reason) log.finishCalls();
    understood &&= !('text' in choice || 'message' in choice) || 'delta' in choice;
  }
  return understood;
}

function readMessage(message: Fields, log: ThreadLog): void {
  const { role, content } = message;
  if (role === 'user') {
    log.user(contentText(content));
    for (const { file } of items(content).map(fields)) {
      log.attachment(string(fields(file).filename), string(fields(file).file_data));
    }
  } else if (role === 'system' || role === 'developer') {
    log.private(contentText(content), 'your instructions');
  } else if (role === 'tool' || role === 'function') {
    log.result(string(message.tool_call_id), content);
  } else {
    for (const key of WORDS) log.model(contentText(message[key]));
    for (const { id, function: called } of items(message.tool_calls).map(fields)) {
      log.call(string(id), string(fields(called).name), fields(called).arguments);
    }
  }
}
