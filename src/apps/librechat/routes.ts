import type { TappedRoute } from '../common/tapped-route';

export const LIBRECHAT_ROUTES: readonly TappedRoute[] = [
  { reader: 'librechat', path: /\/api\/agents\/chat(\/stream)?(\/[^/]+)?$/ },
  { reader: 'librechat', path: /\/api\/messages\/[\da-f-]{36}$/ },
];
