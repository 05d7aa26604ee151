import { contentText, type Fields, fields, items, plainText, string } from '../common/json';
import { type ReplyFormat, readSent } from '../common/reply-reader';
import type { ThreadLog } from '../common/thread-log';

const WORDS = /^(TEXT_MESSAGE|REASONING_MESSAGE|THINKING_TEXT_MESSAGE)_(CONTENT|CHUNK)$/;
/** Events that hold neither the model's words nor a result. `RAW` repeats the others in a framework's own form. */
const FRAMING =
  /^((RUN|STEP)_(STARTED|FINISHED|ERROR)|(TEXT_MESSAGE|REASONING(_MESSAGE)?|THINKING(_TEXT_MESSAGE)?)_(START|END)|REASONING_ENCRYPTED_VALUE|RAW)$/;

/** The AG-UI protocol, as server-sent events. */
export const agUi: ReplyFormat = {
  matches: ({ method = 'POST', first }) =>
    method === 'POST' && first.type === 'RUN_STARTED' && !!string(first.threadId) && !!string(first.runId),

  readRequest(body, log) {
    // CopilotKit's single endpoint wraps the input.
    const { messages, context } = Array.isArray(body.messages) ? body : fields(body.body);
    for (const { value } of items(context).map(fields)) log.private(plainText(value), "the app's context");
    readSent(items(messages), log, readMessage);
  },

  eventReader(log) {
    // The short forms give an id only with their first piece.
    let [message, call] = ['', ''];
    return (event) => {
      const type = string(event.type);
      message = string(event.messageId) || message;
      call = string(event.toolCallId) || call;
      if (!WORDS.test(type)) return readEvent(event, call, log);
      log.transcript.modelPiece(message, string(event.delta));
      return typeof event.delta === 'string' || type.endsWith('CHUNK');
    };
  },
};

function readEvent(event: Fields, id: string, log: ThreadLog): boolean {
  switch (event.type) {
    case 'TOOL_CALL_START':
    case 'TOOL_CALL_ARGS':
    case 'TOOL_CALL_CHUNK':
      log.callPiece(id, { id, tool: string(event.toolCallName), args: string(event.delta) });
      return event.type !== 'TOOL_CALL_ARGS' || typeof event.delta === 'string';
    case 'TOOL_CALL_END':
      log.finishCalls(id);
      return true;
    case 'TOOL_CALL_RESULT':
      log.result(string(event.toolCallId), event.content, !!event.error);
      return true;
    case 'MESSAGES_SNAPSHOT':
      log.transcript.replay(() => {
        for (const message of items(event.messages)) readMessage(fields(message), log);
      });
      return true;
    // The app's own data may be what a model wrote. A copy of the messages in it is read when it comes as such.
    case 'STATE_SNAPSHOT':
      log.model(plainText({ ...fields(event.snapshot), messages: undefined }));
      return true;
    case 'STATE_DELTA':
      log.model(
        plainText(items(event.delta).filter((step) => !string(fields(step).path).startsWith('/messages'))),
      );
      return true;
    case 'ACTIVITY_SNAPSHOT':
    case 'ACTIVITY_DELTA':
    case 'CUSTOM':
      log.model(plainText(event.content ?? event.patch ?? event.value));
      return true;
    case 'SUBAGENT_STARTED':
    case 'SUBAGENT_FINISHED':
    case 'SUBAGENT_ERROR':
      log.model(plainText(event));
      return true;
    default:
      return FRAMING.test(string(event.type));
  }
}

function readMessage(message: Fields, log: ThreadLog): void {
  const { role, content } = message;
  if (role === 'user') {
    log.user(contentText(content));
    for (const part of items(content).map(fields)) readAttachment(part, log);
  } else if (role === 'system' || role === 'developer') {
    log.private(contentText(content), "the app's instructions");
  } else if (role === 'tool') {
    log.result(string(message.toolCallId), content, !!message.error);
  } else {
    log.model(contentText(content) || plainText(content));
    for (const { id, function: called } of items(message.toolCalls).map(fields)) {
      log.call(string(id), string(fields(called).name), fields(called).arguments);
    }
  }
}

/** A `document` part, or the `binary` part of earlier versions. */
function readAttachment(part: Fields, log: ThreadLog): void {
  const { mimeType, value, data = value } = part.source ? fields(part.source) : part;
  const name = string(part.filename) || string(fields(part.metadata).filename);
  log.attachment(name, `data:${string(mimeType)};base64,${string(data)}`);
}
