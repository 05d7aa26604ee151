import type { Gap, Overview } from '../../protocol/overview';

export type SiteState = 'protected' | 'partly' | 'off' | 'paused' | 'faulty';

/** Gaps that the person can close. The others are limits of the browser. */
const CLOSABLE: readonly Gap[] = [
  'prediction-kept',
  'prediction-controlled',
  'webrtc',
  'same-origin-preview',
  'needs-reload',
  'embedded',
];

export function isClosable(gap: Gap): boolean {
  return CLOSABLE.includes(gap);
}

/** The one place that decides whether a page may say "protected". */
export function siteState({
  problems,
  pausedUntil,
  tab,
}: Pick<Overview, 'problems' | 'pausedUntil' | 'tab'>): SiteState {
  if (problems.length > 0) return 'faulty';
  if (pausedUntil !== undefined) return 'paused';
  if (!tab?.site) return 'off';
  return tab.gaps.some(isClosable) ? 'partly' : 'protected';
}
