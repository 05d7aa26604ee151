import { withoutFragment } from '../../policy/address';
import { call } from '../../protocol/call';
import { reloadFromParent } from '../../protocol/content-routes';

/** A frame that a script has written into has nothing to load again. */
export function canReload(): boolean {
  return window === top || location.href !== 'about:blank';
}

/** Resolves with whether this frame is loading again. A sandboxed one may not open its own `blob:` address. */
export async function reloadThisFrame(): Promise<boolean> {
  if (location.protocol === 'blob:' && window !== top) return call(reloadFromParent, {}).catch(() => false);
  location.reload();
  return true;
}

/** The parent's part of that. An app may have revoked the address, and a frame would then be lost. */
export async function reloadFramesAt(roots: readonly ParentNode[], address: string): Promise<boolean> {
  const url = withoutFragment(address);
  const frames = roots
    .flatMap((root) => [...root.querySelectorAll('iframe')])
    .filter((frame) => withoutFragment(frame.src) === url);
  if (!url.startsWith('blob:') || frames.length === 0 || !(await fetch(url).catch(() => false))) return false;
  for (const frame of frames) frame.src = url;
  return true;
}
