import { useEffect } from 'preact/hooks';
import type { Overview } from '../../protocol/overview';
import { getOverview } from '../../protocol/ui-routes';
import { useLive } from './use-live';

/** A storm changes the overview many times a second. */
const BETWEEN_READS_MS = 100;
const RECHECK_MS = 1000;

export interface OverviewState {
  overview?: Overview;
  /** Why the background did not answer. There is no overview then, since an old one could claim protection. */
  error?: string;
}

/** The background's overview, kept current. */
export function useOverview(tabId?: number): OverviewState {
  const { value, error, refresh } = useLive(getOverview, { tabId }, BETWEEN_READS_MS);
  // A page that is loading or busy is taken to need a reload, and nothing announces that it answers again.
  const needsReload = value?.tab?.gaps.includes('needs-reload');
  useEffect(() => {
    if (!needsReload) return undefined;
    const timer = setInterval(refresh, RECHECK_MS);
    return () => clearInterval(timer);
  }, [needsReload, refresh]);
  return error === undefined ? { overview: value } : { error };
}
