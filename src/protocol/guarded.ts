import type { Channel } from '../engine/request';
import { originOf } from '../policy/address';
import { classifyFirstParty, staysInWidget } from '../policy/verdict/first-party';
import type { FrameConfig } from './frame-messages';

/**
 * Whether the floor would stop this request, as far as a script in the frame can tell. Until the background
 * has answered, only the frame's own origin counts as free.
 */
export function isGuarded(
  config: Pick<FrameConfig, 'site' | 'paused'> | undefined,
  url: string,
  channel: Channel,
): boolean {
  const origin = originOf(url);
  if (!origin || url.startsWith('blob:')) return false;
  if (!config) return origin !== self.origin || (channel === 'image' && url.includes('?'));
  const { site, paused } = config;
  if (!site || paused || classifyFirstParty(site, { url, channel })?.scored === false) return false;
  return ['link', 'navigation', 'form'].includes(channel) || !staysInWidget(site, self.origin, url);
}
