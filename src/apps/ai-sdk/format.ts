import { type Fields, fields, items, plainText, string } from '../common/json';
import { type ReplyFormat, readSent } from '../common/reply-reader';
import type { ThreadLog } from '../common/thread-log';

/** Events that hold neither the model's words nor a result. */
const FRAMING =
  /^((text|reasoning)-(start|end)|(start|reset|finish)-step|start|finish|abort|error|tool-approval-(request|response)|tool-output-denied|source-document|(reasoning-)?file|message-metadata)$/;

/** The Vercel AI SDK's UI message stream, version 1. */
export const aiSdk: ReplyFormat = {
  matches({ method, path, body, version, first }) {
    if (version) return version === 'v1' && (method === 'POST' || /\/stream(\?|$)/.test(path));
    // Another origin shows the page that header only if it says so.
    const isTurn = method === 'POST' && /^(submit|regenerate)-message$/.test(string(body.trigger));
    return isTurn && /^(start|start-step|text-start|data-.+)$/.test(string(first.type));
  },

  readRequest({ messages, message }, log) {
    // An app that keeps the history on its server sends the last message alone.
    readSent(Array.isArray(messages) ? messages : [message], log, readMessage);
  },

  eventReader: (log) => (event) => readEvent(event, log),
};

function readEvent(event: Fields, log: ThreadLog): boolean {
  const type = string(event.type);
  const id = string(event.toolCallId);
  switch (type) {
    case 'text-delta':
    case 'reasoning-delta':
      log.transcript.modelPiece(`${type} ${string(event.id)}`, string(event.delta));
      return typeof event.delta === 'string';
    case 'tool-input-start':
      return true;
    case 'tool-input-delta':
      log.transcript.modelPiece(id, string(event.inputTextDelta));
      return true;
    case 'tool-input-available':
    case 'tool-input-error':
      log.call(id, string(event.toolName), event.input);
      return 'input' in event;
    case 'tool-output-available':
      log.result(id, event.output);
      return true;
    case 'tool-output-error':
      log.result(id, event.errorText, true);
      return true;
    default:
      return readCommonPart(event, log) || FRAMING.test(type);
  }
}

/** The parts that have one shape in the stream and in a stored message. */
function readCommonPart(part: Fields, log: ThreadLog): boolean {
  const type = string(part.type);
  if (type === 'source-url') {
    if (log.isNew(type, part.url)) log.transcript.sources([string(part.url)], 'search');
    return true;
  }
  if (type === 'steering-message') {
    readUserParts(items(part.parts).map(fields), log, (text) => log.steering(text));
    return true;
  }
  if (!/^(data-|custom$)/.test(type)) return false;
  // The app's own data may be what a model wrote, as with a document that is streamed beside the chat.
  if (typeof part.data === 'string') log.transcript.modelPiece(type, part.data);
  else log.model(plainText(part.data));
  return true;
}

function readMessage(message: Fields, log: ThreadLog): void {
  const parts = items(message.parts).map(fields);
  if (message.role === 'user') {
    readUserParts(parts, log, (text) => log.user(text));
  } else if (message.role === 'system') {
    log.private(textOf(parts), "the app's instructions");
  } else if (log.isNew(message)) {
    for (const step of stepsOf(parts)) readStep(step, log);
  }
}

function readUserParts(parts: readonly Fields[], log: ThreadLog, readText: (text: string) => void): void {
  readText(textOf(parts));
  for (const { type, filename, url } of parts)
    if (type === 'file') log.attachment(string(filename), string(url));
}

function textOf(parts: readonly Fields[]): string {
  return parts
    .map((part) => string(part.text))
    .join('\n')
    .trim();
}

function stepsOf(parts: readonly Fields[]): Fields[][] {
  const steps: Fields[][] = [[]];
  for (const part of parts) {
    if (part.type === 'step-start') steps.push([]);
    else steps.at(-1)?.push(part);
  }
  return steps;
}

/** A stored call holds its result, but the model wrote the whole step before any of the app's tools answered. */
function readStep(parts: readonly Fields[], log: ThreadLog): void {
  const isCall = (part: Fields): boolean => typeof part.toolCallId === 'string';
  const readResult = ({ toolCallId, state, output, errorText }: Fields): void => {
    if (state === 'output-available') log.result(string(toolCallId), output);
    else if (state === 'output-error') log.result(string(toolCallId), errorText, true);
  };
  for (const part of parts) {
    if (isCall(part)) {
      const tool = string(part.toolName) || string(part.type).replace(/^tool-/, '');
      log.call(string(part.toolCallId), tool, part.input ?? part.rawInput);
      if (part.providerExecuted) readResult(part);
    } else if (!readCommonPart(part, log)) {
      log.model(string(part.text));
    }
  }
  for (const part of parts) if (isCall(part) && !part.providerExecuted) readResult(part);
}
