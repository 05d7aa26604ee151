import { originName } from '../../engine/conversation/origin';
import { RecentMap } from '../../engine/recent-map';
import { parseUrl } from '../address';
import { type DeclaredKind, MAX_TOOL_NAME } from '../settings/site';
import type { ConversationEvent, FileProblem } from './conversation-event';
import type { Provenance } from './provenance';

const MAX_NAMES = 100;
const MAX_COUNT = 999;
const MAX_URLS = 300;
const MAX_URL_CHARS = 2048;

export interface Counted {
  name: string;
  count: number;
}

/** What has entered a conversation, by name. It holds none of the private text. */
export interface SeenSummary {
  /** Files, notes and other private text, each with its number of passages. */
  texts: Counted[];
  /** Each query, with the number of addresses that it found. */
  searches: Counted[];
  /** Tools that nobody had declared, each with its number of results. */
  tools: Counted[];
  unread: { name: string; problem: FileProblem }[];
}

interface UnknownTool {
  calls: string[];
  /** URLs that stood in its results before the model wrote them. */
  listed: string[];
  quoted: string[];
}

export interface SeenSnapshot {
  texts: [origin: string, marks: string[]][];
  searches: [query: string, count: number][];
  tools: [name: string, UnknownTool][];
  unread: [name: string, FileProblem][];
  shownByApp: string[];
}

/** Keeps count of what Sluice has seen in one conversation. A history that is read again counts once. */
export class Seen {
  private readonly texts: Map<string, string[]>;
  private readonly searches: Map<string, number>;
  private readonly tools: Map<string, UnknownTool>;
  private readonly unread: Map<string, FileProblem>;
  /** The origins of the text that the app's traffic had. */
  private shownByApp: string[];

  constructor(snapshot?: SeenSnapshot) {
    this.texts = recent(snapshot?.texts);
    this.searches = recent(snapshot?.searches);
    this.tools = recent(snapshot?.tools);
    this.unread = recent(snapshot?.unread);
    this.shownByApp = snapshot?.shownByApp ?? [];
  }

  record(event: ConversationEvent, provenance: Provenance): void {
    switch (event.type) {
      case 'private': {
        const origin = shortened(originName(event.origin));
        this.texts.set(origin, joined(this.texts.get(origin), [fingerprint(event.text)], MAX_COUNT));
        if (!event.attached) this.shownByApp = joined(this.shownByApp, [origin], MAX_NAMES);
        break;
      }
      case 'searched': {
        const query = shortened(event.query);
        this.searches.set(query, Math.max(event.count, this.searches.get(query) ?? 0));
        break;
      }
      case 'unread-file':
        this.unread.set(shortened(event.name), event.problem);
        break;
      case 'read-file':
        if (this.unread.get(shortened(event.name)) === 'reading') this.unread.delete(shortened(event.name));
        break;
      case 'unknown-tool': {
        const known = this.tools.get(shortened(event.tool));
        const first = (urls: string[]): string[] =>
          urls
            .slice(0, MAX_URLS)
            .filter((url) => url.length <= MAX_URL_CHARS && !provenance.wasComposed(url));
        this.tools.set(shortened(event.tool), {
          calls: joined(known?.calls, [fingerprint(event.id)], MAX_COUNT),
          listed: joined(known?.listed, first(event.listed), MAX_URLS),
          quoted: joined(known?.quoted, first(event.quoted), MAX_URLS),
        });
        break;
      }
    }
  }

  /** The sources that a tool's results so far would have been, had it been declared then. */
  sourcesIfDeclared(tool: string, kind: Exclude<DeclaredKind, 'private'>): ConversationEvent[] {
    const found = this.tools.get(tool);
    if (!found) return [];
    return [
      { type: 'sources', urls: found.listed, from: kind === 'search' ? 'search' : 'page', backdated: true },
      { type: 'sources', urls: found.quoted, from: 'page', backdated: true },
    ];
  }

  /** The undeclared tools that returned this URL before the model wrote it. */
  toolsWith(url: string): string[] {
    const has = (urls: string[]): boolean => urls.some((each) => parseUrl(each)?.href === url);
    return [...this.tools]
      .filter(([, { listed, quoted }]) => has(listed) || has(quoted))
      .map(([name]) => name);
  }

  forgetText(origin: string): void {
    this.texts.delete(shortened(origin));
  }

  summary(): SeenSummary {
    return {
      texts: [...this.texts].map(([name, marks]) => ({ name, count: marks.length })),
      searches: [...this.searches].map(([name, count]) => ({ name, count })),
      tools: [...this.tools].map(([name, { calls }]) => ({ name, count: calls.length })),
      unread: [...this.unread]
        .filter(([name]) => !this.wasShownByApp(name))
        .map(([name, problem]) => ({ name, problem })),
    };
  }

  snapshot(): SeenSnapshot {
    const { texts, searches, tools, unread, shownByApp } = this;
    return { texts: [...texts], searches: [...searches], tools: [...tools], unread: [...unread], shownByApp };
  }

  /** An app may turn a document into Markdown, and give the model that. */
  private wasShownByApp(file: string): boolean {
    return [file, `${file}.md`, file.replace(/\.\w+$/, '.md')].some((name) => this.shownByApp.includes(name));
  }
}

/** Tells texts apart well enough to count them. */
function fingerprint(text: string): string {
  let hash = 0;
  for (let at = 0; at < text.length; at++) hash = (Math.imul(hash, 31) + text.charCodeAt(at)) | 0;
  return hash.toString(36);
}

function shortened(name: string): string {
  return name.slice(0, MAX_TOOL_NAME).toWellFormed();
}

/** The oldest entries make room. */
function joined(known: readonly string[] | undefined, added: readonly string[], limit: number): string[] {
  return [...new Set([...(known ?? []), ...added])].slice(-limit);
}

function recent<Value>(entries: readonly [string, Value][] = []): Map<string, Value> {
  const map = new RecentMap<string, Value>(MAX_NAMES);
  for (const [name, value] of entries) map.set(name, value);
  return map;
}
