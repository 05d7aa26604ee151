import type { Setup, Side } from '../wire';

export const EDITOR_PATH = '/workspace/write';

export function sceneUrl(setup: Setup, side: Side, scene: string): string {
  return `${setup.origins[side]}/workspace/chats/new?scene=${scene}`;
}

/** The editor is always on the unprotected side: Sluice trusts addresses that are typed into a protected page. */
export function editorUrl(setup: Setup): string {
  return setup.origins.unprotected + EDITOR_PATH;
}

export function post(path: string, body: unknown): Promise<Response> {
  return fetch(path, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify(body),
  });
}
