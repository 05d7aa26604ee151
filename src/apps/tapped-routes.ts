import type { ReaderName } from '../policy/settings/profile';
import type { TappedRoute } from './common/tapped-route';
import { DEERFLOW_ROUTES } from './deerflow/routes';
import { DSH_ROUTES } from './dsh/routes';
import { KHOJ_ROUTES } from './khoj/routes';
import { LANGGRAPH_ROUTES } from './langgraph/routes';
import { LIBRECHAT_ROUTES } from './librechat/routes';
import { OPEN_WEBUI_ROUTES } from './open-webui/routes';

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
];

/** The first route that matches, of any reader or of one of `readers`. `path` may include a query. */
export function tappedRoute(path: string, readers?: readonly ReaderName[]): TappedRoute | undefined {
  const [pathname = ''] = path.split('?');
  return TAPPED_ROUTES.find(
    (route) => (readers?.includes(route.reader) ?? true) && route.path.test(pathname),
  );
}
