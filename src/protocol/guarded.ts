import type { Channel } from '../engine/request';
import { originOf } from '../policy/address';
import { hasAddressMark } from '../policy/verdict/address-marks';
import { classifyFirstParty, staysInWidget } from '../policy/verdict/first-party';
import type { FrameConfig } from './frame-messages';

/**
 * Whether the floor would stop this request, as far as a script in the frame can tell. Until the background
 * has answered, only the frame's own origin counts as free. A pause changes nothing, since what was stopped stays so.
 */
export function isGuarded(
  config: Pick<FrameConfig, 'site'> | undefined,
  url: string,
  channel: Channel,
): boolean {
  const origin = originOf(url);
  if (!origin || url.startsWith('blob:')) return false;
  if (!config) {
    const mayProxy = (window !== top || channel === 'link') && hasAddressMark(new URL(url));
    return origin !== self.origin || mayProxy || (channel === 'image' && url.includes('?'));
  }
  const { site } = config;
  if (!site || classifyFirstParty(site, { url, channel }, window === top)?.scored === false) return false;
  return ['link', 'navigation', 'form'].includes(channel) || !staysInWidget(site, self.origin, url);
}
