import {
  contentText,
  type Fields,
  fields,
  items,
  number,
  parseJson,
  plainText,
  string,
} from '../common/json';
import type { ThreadLog } from '../common/thread-log';
import type { KnownTools } from '../common/tool-results';
import { readChoices } from '../openai/format';

const PRIVATE_TOOLS =
  /^(view|query|search|list)_(\w+_)?(files?|notes?|chats?|memories|bases)$|^execute_code$/;
const COMPLETION_FIELDS = [
  'content',
  'choices',
  'output',
  'sources',
  'done',
  'error',
  'usage',
  'selected_model_id',
];

export const knownTools: KnownTools = (tool) => {
  if (tool === 'search_web') return 'search';
  if (tool === 'fetch_url') return 'page';
  return PRIVATE_TOOLS.test(tool) ? 'private' : undefined;
};

/** One of Open WebUI's answers, from its events or as it is stored. */
export class Answer {
  private queries = '';
  /** The calls whose results were read. The whole list comes again with every word. */
  private readonly answered = new Set<string>();

  constructor(
    private readonly id: string,
    private readonly log: ThreadLog,
  ) {}

  readEvent(type: string, data: Fields): void {
    const { log, id } = this;
    switch (type) {
      case 'chat:completion':
        this.readCompletion(data);
        break;
      // Events of OpenAI's Responses API.
      case 'response:completion':
        log.transcript.modelPiece(`${id} ${number(data.output_index ?? 0)}`, string(data.delta));
        this.readOutput(data.item ? [data.item] : (data.output ?? fields(data.response).output));
        break;
      case 'chat:message:delta':
      case 'message':
        log.transcript.modelPiece(id, string(data.content));
        break;
      case 'chat:message':
      case 'replace':
        log.modelSoFar(id, string(data.content));
        break;
      case 'status':
        this.readStatus(data);
        break;
      case 'source':
      case 'citation':
        this.readSource(data);
        break;
      default:
        // Plug-ins send events of their own, which may hold what a model wrote.
        log.model(plainText(data));
    }
  }

  readStored({ statusHistory, sources, output, content }: Fields): void {
    for (const status of items(statusHistory)) this.readStatus(fields(status));
    // A tool's result must not be read before what the model wrote ahead of its call.
    this.readOutput(output);
    const isBeforeAnswer = (source: unknown): boolean => fields(source).tool_result === true;
    for (const source of items(sources).filter(isBeforeAnswer)) this.readSource(fields(source));
    this.log.model(contentText(content));
    for (const source of items(sources)) this.readSource(fields(source));
  }

  private readCompletion(data: Fields): void {
    const { log, id } = this;
    const keys = Object.keys(data);
    const isKnown = keys.length === 0 || keys.some((key) => COMPLETION_FIELDS.includes(key));
    for (const source of items(data.sources)) this.readSource(fields(source));
    if (!isKnown || !readChoices(items(data.choices), `${id}/`, log)) log.transcript.notUnderstood();
    // Beside `output`, `content` is the same again, with the tools' results written into it.
    if (Array.isArray(data.output)) this.readOutput(data.output);
    else if (typeof data.content === 'string') log.modelSoFar(id, data.content);
  }

  private readOutput(output: unknown): void {
    const { log, id } = this;
    const rounds = new Map<unknown, number>();
    for (const [at, item] of items(output).map(fields).entries()) {
      // Some models number their calls from one in every round.
      if (item.type === 'function_call') rounds.set(item.call_id, (rounds.get(item.call_id) ?? 0) + 1);
      const callId = `${id}/${string(item.call_id)}/${rounds.get(item.call_id) ?? 1}`;
      const voice = `${id} ${string(item.id) || at}`;
      if (item.call_id && this.answered.has(callId)) continue;
      if (item.type === 'function_call') {
        const isWhole = item.status === 'completed' || parseJson(string(item.arguments)) !== undefined;
        if (isWhole) log.call(callId, string(item.name), item.arguments);
        else log.modelSoFar(voice, string(item.arguments));
      } else if (item.type === 'function_call_output') {
        log.result(callId, item.output, item.status === 'failed');
        if (rounds.has(item.call_id) && item.status === 'completed') this.answered.add(callId);
      } else if (item.type === 'open_webui:code_interpreter') {
        log.modelSoFar(voice, string(item.code));
        log.private(plainText(item.output), 'the output of code');
      } else {
        log.modelSoFar(
          voice,
          contentText(item.summary, '') + contentText(item.content, '') + plainText(item.action),
        );
      }
    }
  }

  /** The search that the app makes before the model answers, with queries that a model wrote. */
  private readStatus({ action, queries, query, urls, items: found }: Fields): void {
    const { log } = this;
    const asked = [query, ...items(queries)].map(string).filter(Boolean);
    log.model(asked.join('\n'));
    if (!string(action).startsWith('web_search')) return;
    if (asked.length > 0) this.queries = asked.join(', ');
    if ((urls || found) && log.isNew('search', this.id, urls, found))
      log.transcript.searched({ urls, found }, this.queries);
  }

  /** A citation. It sources no URL, since a fetched page is cited under the address that the model chose. */
  private readSource({ source, document, metadata, tool_result: isResult }: Fields): void {
    const { log } = this;
    const { name, type } = fields(source);
    const tool = string(name).split('/').at(-1) ?? '';
    const about = items(metadata).map(fields);
    if (isResult === true && about[0]?.parameters) {
      // Without native function calling, this is all that tells of a call.
      const callId = `${this.id}/${tool}`;
      log.call(callId, tool, about[0].parameters);
      log.result(callId, items(document)[0]);
    } else if (type === 'web_search' || /^(search|page)$/.test(log.transcript.kindOf(tool) ?? '')) {
      log.transcript.sources([], 'page');
    } else {
      for (const [at, text] of items(document).entries()) {
        log.private(string(text), string(about[at]?.name) || string(name) || 'your files');
      }
    }
  }
}
