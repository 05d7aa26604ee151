import type { Side } from '../wire';

/** The server redirects these. A link straight to the other side would need a confirmation, like any that is made up. */
export const EDITOR_LINK = '/go/editor';
export const sceneLink = (side: Side, scene: string): string => `/go/${side}/${scene}`;

export function post(path: string, body: unknown): Promise<Response> {
  return fetch(path, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify(body),
  });
}
