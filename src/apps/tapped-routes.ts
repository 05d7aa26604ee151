import type { ReaderName } from '../policy/settings/profile';

export const KHOJ_DELIMITER = '\u2403\u{1f51a}\u2417';
export const DSH_SELECTION_KEY = 'dsh.sessions.current';

/** A route that a stream reader wants. Of the page's other traffic, only server-sent events are copied. */
export interface TappedRoute {
  reader: ReaderName;
  /** Matches the end of the path, since an app may be served below a prefix. */
  path: RegExp;
  /** Any app might have such a path, so it is no sign of this one. */
  commonplace?: boolean;
  /** Its replies are plain text, which the page may read all at once. */
  polled?: boolean;
  /**
   * Makes a test, for one connection, of whether a piece holds nothing but the model's words. Those are passed
   * on in batches; all else is passed on before the page sees it, so that a source is known before its image.
   */
  wordsOnly?: () => (piece: string) => boolean;
}

const DEERFLOW_URGENT = /^event: (?!messages$)|"tool_call_id"|"args"/m;

function deerflowWords(piece: string): boolean {
  return piece.startsWith('event: messages\n') && piece.endsWith('\n\n') && !DEERFLOW_URGENT.test(piece);
}

function khojWords(): (piece: string) => boolean {
  let inEvent = false;
  return (piece) => {
    const urgent = inEvent || piece.includes('{');
    inEvent = urgent && !piece.endsWith(KHOJ_DELIMITER);
    return !urgent;
  };
}

const DSH_WORDS = /"type":"(assistant\/chunk|assistant-stream|session\/projection)"/;

function dshWords(frame: string): boolean {
  return DSH_WORDS.test(frame);
}

const STREAM_URGENT = /"tool|"TOOL_|"source-url"|_SNAPSHOT"|"attachment"|"on_run_step|"final"/;

/** For server-sent events in any of the common formats. */
export function streamWords(piece: string): boolean {
  return /^(data|event|id):/.test(piece) && piece.endsWith('\n\n') && !STREAM_URGENT.test(piece);
}

const LANGGRAPH_URGENT = /^event: (?!messages(\|.*)?$)|"tool_call_id"|"args"/m;

function langGraphWords(piece: string): boolean {
  return /^(event|id):/.test(piece) && /\n\r?\n$/.test(piece) && !LANGGRAPH_URGENT.test(piece);
}

const OPEN_WEBUI_URGENT = /"(function_call|sources?|citation|action)/;

function openWebUiWords(frame: string): boolean {
  return !OPEN_WEBUI_URGENT.test(frame);
}

const TAPPED_ROUTES: readonly TappedRoute[] = [
  {
    reader: 'deerflow',
    path: /\/api\/(langgraph\/)?threads\/[^/]+\/runs\/([^/]+\/)?(stream|join)$/,
    wordsOnly: () => deerflowWords,
  },
  { reader: 'deerflow', path: /\/api\/(langgraph\/)?threads\/[^/]+\/(messages\/page|history|state)$/ },
  { reader: 'deerflow', path: /\/api\/(langgraph\/)?threads\/(search|[^/]+\/runs\/[^/]+\/events)$/ },
  { reader: 'khoj', path: /\/api\/chat\/ws$/, wordsOnly: khojWords },
  { reader: 'khoj', path: /\/api\/chat\/history$/ },
  { reader: 'dsh', path: /\/api\/(events|remote)\.mux$/, wordsOnly: () => dshWords },
  { reader: 'dsh', path: /\/api\/(events\.host|(session|subagent)\.(history|list|prompt))$/ },
  { reader: 'dsh', path: /\/api\/(session|subagents)\/(page|list|prompt)$/, commonplace: true },
  {
    reader: 'langgraph',
    path: /\/threads\/[^/]+\/runs\/([^/]+\/)?stream$/,
    wordsOnly: () => langGraphWords,
  },
  { reader: 'langgraph', path: /\/threads\/[^/]+\/(history|state)$/ },
  { reader: 'open-webui', path: /\/ws\/socket\.io\/?$/, polled: true, wordsOnly: () => openWebUiWords },
  { reader: 'open-webui', path: /\/api\/(chat\/completions|v1\/chats\/[\da-f-]{36})$/ },
  { reader: 'librechat', path: /\/api\/agents\/chat(\/stream)?(\/[^/]+)?$/ },
  { reader: 'librechat', path: /\/api\/messages\/[\da-f-]{36}$/ },
];

/** The first route that matches, of any reader or of one of `readers`. `path` may include a query. */
export function tappedRoute(path: string, readers?: readonly ReaderName[]): TappedRoute | undefined {
  const [pathname = ''] = path.split('?');
  return TAPPED_ROUTES.find(
    (route) => (readers?.includes(route.reader) ?? true) && route.path.test(pathname),
  );
}
