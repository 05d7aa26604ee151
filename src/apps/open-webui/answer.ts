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
import { readChoices } from '../openai/format';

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

/** One of Open WebUI's answers, from its events or as it is stored. */
export class Answer {
  private queries = '';
  /** The calls whose results were read. The whole list comes again with every word. */
  private readonly answered = new Set<string>();
  /** The place in the output of the latest call with each id. Some models number their calls from one in every round. */
  private readonly places = new Map<unknown, number>();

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
        this.readResponseEvent(data);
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

  private readResponseEvent({ output_index: index, delta, choices, item, output, response }: Fields): void {
    const { log, id } = this;
    const at = number(index ?? 0);
    log.transcript.modelPiece(`${id} ${at}`, string(delta));
    if (!readChoices(items(choices), `${id}/`, log)) log.transcript.notUnderstood();
    if (item) this.readOutput([item], at);
    else this.readOutput(output ?? fields(response).output);
  }

  private readOutput(output: unknown, first = 0): void {
    const { log, id, places } = this;
    for (const [index, item] of items(output).map(fields).entries()) {
      const at = first + index;
      if (item.type === 'function_call') places.set(item.call_id, at);
      const callId = `${id}/${string(item.call_id)}/${places.get(item.call_id)}`;
      const voice = `${id} ${string(item.id) || at}`;
      if (item.call_id && this.answered.has(callId)) continue;
      if (item.type === 'function_call') {
        const isWhole = item.status === 'completed' || parseJson(string(item.arguments)) !== undefined;
        if (isWhole) log.call(callId, string(item.name), item.arguments);
        else log.modelSoFar(voice, string(item.arguments));
      } else if (item.type === 'function_call_output') {
        log.result(callId, item.output, item.status === 'failed');
        if (places.has(item.call_id) && item.status === 'completed') this.answered.add(callId);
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

  /** A citation. A fetched page is cited under the address that the model chose, so that sources nothing. */
  private readSource({ source, document, metadata, tool_result: isResult }: Fields): void {
    const { log } = this;
    const { name, type, url } = fields(source);
    const about = items(metadata).map(fields);
    const isFetched = !type && !url && string(about[0]?.url) && about[0]?.url === name;
    const tool = isFetched ? 'fetch_url' : (string(name).split('/').at(-1) ?? '');
    if (isResult === true && about[0]?.parameters) {
      // Without native function calling, this is all that tells of a call.
      const callId = `${this.id}/${tool}`;
      log.call(callId, tool, about[0].parameters);
      log.result(callId, items(document)[0]);
    } else if (!type && string(url) && plainText(document) === name) {
      // What the model's provider found by its own search. It has a title and no text.
      log.transcript.sources([string(url)], 'search');
    } else if (type === 'web_search' || /^(search|page)$/.test(log.transcript.kindOf(tool) ?? '')) {
      log.transcript.sources([], 'page');
    } else {
      for (const [at, text] of items(document).entries()) {
        log.private(string(text), string(about[at]?.name) || string(name) || 'your files');
      }
    }
  }
}
