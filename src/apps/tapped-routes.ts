import type { ReaderName } from '../policy/settings/profile';
import { CHAINLIT_ROUTES } from './chainlit/routes';
import type { TappedRoute } from './common/tapped-route';
import { DEERFLOW_ROUTES } from './deerflow/routes';
import { DSH_ROUTES } from './dsh/routes';
import { KHOJ_ROUTES } from './khoj/routes';
import { LANGGRAPH_ROUTES } from './langgraph/routes';
import { LIBRECHAT_ROUTES } from './librechat/routes';
import { OPEN_WEBUI_ROUTES } from './open-webui/routes';
import { OPENCODE_ROUTES } from './opencode/routes';

const STREAM_URGENT = /"tool|"TOOL_|"source-url"|_SNAPSHOT"|"attachment"|"on_run_step|"final"/;

/** For server-sent events in any of the common formats. */
export function streamWords(piece: string): boolean {
  return /^(data|event|id):/.test(piece) && piece.endsWith('\n\n') && !STREAM_URGENT.test(piece);
}

/** DeerFlow's paths are also LangGraph's, so it comes first. */
const TAPPED_ROUTES = [
  ...DEERFLOW_ROUTES,
  ...KHOJ_ROUTES,
  ...DSH_ROUTES,
  ...LANGGRAPH_ROUTES,
  ...OPEN_WEBUI_ROUTES,
  ...LIBRECHAT_ROUTES,
  ...CHAINLIT_ROUTES,
  ...OPENCODE_ROUTES,
];

/** The routes that match, of any reader or of one of `readers`. `path` may include a query. */
export function tappedRoutes(path: string, readers?: readonly ReaderName[]): TappedRoute[] {
  const [pathname = '', query = ''] = path.split('?');
  return TAPPED_ROUTES.filter(
    (route) =>
      (readers?.includes(route.reader) ?? true) &&
      route.path.test(pathname) &&
      (route.query?.test(query) ?? true),
  );
}

export function tappedRoute(path: string, readers?: readonly ReaderName[]): TappedRoute | undefined {
  return tappedRoutes(path, readers)[0];
}

/** Makes the test of `TappedRoute.wordsOnly` for a path that several apps may have. */
export function wordsOnlyAt(path: string): ((piece: string) => boolean) | undefined {
  const tests = tappedRoutes(path).flatMap((route) => route.wordsOnly?.() ?? []);
  return tests.length > 1 ? (piece) => tests.some((test) => test(piece)) : tests[0];
}
