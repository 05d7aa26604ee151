import { groupBy } from '../common/group-by';
import { type Fields, fields, items, plainText, string } from '../common/json';
import type { ThreadLog } from '../common/thread-log';
import { type KnownTools, queryIn } from '../common/tool-results';

const RESULT_LISTS = ['organic', 'topStories', 'images', 'videos', 'news'];
/** The keys that tell apart the events which have no `event`. */
const EVENT_KEYS = ['created', 'final', 'sync', 'error', 'text', 'type', 'message'];

export const knownTools: KnownTools = (tool) => {
  if (tool === 'web_search') return 'search';
  return /^(file_search|execute_code|bash_tool|read_file|skill)$/.test(tool) ? 'private' : undefined;
};

export function readStreamEvent(value: unknown, name: string | undefined, log: ThreadLog): void {
  const event = fields(value);
  if (name === 'error') return;
  if (name === 'attachment') {
    readAttachment(event, log);
  } else if (string(event.event)) {
    readStep(string(event.event), fields(event.data), log);
  } else if (event.sync) {
    const content = fields(event.resumeState).aggregatedContent;
    log.transcript.replay(() => readMessage({ content }, log));
    for (const pending of items(event.pendingEvents)) readStreamEvent(pending, undefined, log);
  } else if (event.final) {
    log.transcript.replay(() => {
      for (const message of [event.requestMessage, event.responseMessage]) readMessage(fields(message), log);
    });
  } else if (EVENT_KEYS.some((key) => key in event)) {
    log.modelSoFar('text', textOf(event.text));
  } else {
    log.transcript.notUnderstood();
  }
}

function readStep(type: string, data: Fields, log: ThreadLog): void {
  const step = string(data.id);
  const delta = fields(data.delta);
  if (type === 'on_message_delta' || type === 'on_reasoning_delta') {
    if (!data.delta) log.transcript.notUnderstood();
    log.transcript.modelPiece(`${type} ${step}`, [delta.content].flat().map(wordsOf).join(''));
  } else if (type === 'on_run_step') {
    for (const { id, name, args } of items(fields(data.stepDetails).tool_calls).map(fields)) {
      // Arguments that are still to come are an empty object here.
      if (plainText(args) && typeof args === 'object') log.call(string(id), string(name), args);
      else log.callPiece(step, { id: string(id), tool: string(name), args: string(args) });
    }
  } else if (type === 'on_run_step_delta') {
    for (const { id, name, args } of items(delta.tool_calls).map(fields)) {
      log.callPiece(step, { id: string(id), tool: string(name), args: string(args) });
    }
  } else if (type === 'on_run_step_completed') {
    const call = fields(fields(data.result).tool_call);
    log.call(string(call.id), string(call.name), call.args);
    log.result(string(call.id), call.output);
  } else if (type === 'attachment') {
    readAttachment(data, log);
  } else if (type === 'on_steer_applied') {
    log.steering(string(fields(data.part).steer));
  } else {
    // Such as a sub-agent's progress, which may hold what a model wrote.
    log.model(plainText(data));
  }
}

export function readMessage(message: Fields, log: ThreadLog): void {
  if (message.isCreatedByUser) {
    log.user(string(message.text));
    for (const { text, filename } of items(message.files).map(fields))
      log.private(string(text), string(filename));
    return;
  }
  const attachments = groupBy(items(message.attachments).map(fields), ({ toolCallId }) => toolCallId);
  // Calls that stand together may have been written before any of them was answered.
  const calls: Fields[] = [];
  const [readAsSearch, readAsOther] = [new Set<unknown>(), new Set<unknown>()];
  const readResults = (): void => {
    for (const { id, name, output } of calls.splice(0)) {
      // Some models use an id again. Its attachments are read once, and once more if it comes to name a search.
      const isSearch = log.transcript.kindOf(string(name)) === 'search';
      const read = isSearch ? readAsSearch : readAsOther;
      if (!read.has(id)) for (const attachment of attachments.get(id) ?? []) readAttachment(attachment, log);
      read.add(id);
      if (output) log.result(string(id), output);
    }
  };
  for (const part of items(message.content).map(fields)) {
    if (part.type === 'tool_call') {
      const call = fields(part.tool_call);
      calls.push(call);
      log.call(string(call.id), string(call.name), call.args);
    } else {
      readResults();
      log.model(wordsOf(part));
      log.steering(string(part.steer));
    }
  }
  readResults();
  log.model(string(message.text));
}

/** What a search found, as data. It is sent again as each page is read. */
function readAttachment({ toolCallId, web_search: web, file_search: files }: Fields, log: ThreadLog): void {
  for (const { content, fileName } of items(fields(files).sources).map(fields)) {
    log.private(string(content), string(fileName) || 'your files');
  }
  log.finishCalls(string(toolCallId));
  const call = log.transcript.callWithId(string(toolCallId));
  if (!web || !call || log.transcript.kindOf(call.tool) !== 'search') return;
  // A result's other links were taken from the page, whose author chose them.
  const found = RESULT_LISTS.flatMap((list) => items(fields(web)[list]).map(fields)).map(
    ({ link, imageUrl, thumbnailUrl }) => ({ link, imageUrl, thumbnailUrl }),
  );
  if (log.isNew('search', toolCallId, found)) log.transcript.searched(found, queryIn(call.args));
}

function wordsOf(part: unknown): string {
  return textOf(fields(part).text) + textOf(fields(part).think);
}

function textOf(text: unknown): string {
  return string(text) || string(fields(text).value);
}
