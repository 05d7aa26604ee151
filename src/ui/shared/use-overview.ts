import { useEffect, useState } from 'preact/hooks';
import { call, onChanged } from '../../protocol/call';
import type { Overview } from '../../protocol/overview';
import { getOverview } from '../../protocol/ui-routes';
import { errorText } from './words';

/** A storm changes the overview many times a second. */
const BETWEEN_READS_MS = 100;
const RETRY_MS = 1000;

export interface OverviewState {
  overview?: Overview;
  /** Why the background did not answer. There is no overview then, since an old one could claim protection. */
  error?: string;
}

/** The background's overview, kept current. */
export function useOverview(tabId?: number): OverviewState {
  const [state, setState] = useState<OverviewState>({});
  useEffect(() => {
    let stale = false;
    let reading = false;
    let mounted = true;
    let recheck: ReturnType<typeof setTimeout> | undefined;
    const refresh = async (): Promise<void> => {
      stale = true;
      if (reading) return;
      reading = true;
      while (stale && mounted) {
        stale = false;
        const next: OverviewState = await call(getOverview, { tabId }).then(
          (overview) => ({ overview }),
          (cause) => ({ error: errorText(cause) }),
        );
        if (mounted) setState(next);
        stale ||= !next.overview;
        // A page that is loading or busy is taken to need a reload, and nothing announces that it answers again.
        clearTimeout(recheck);
        if (next.overview?.tab?.gaps.includes('needs-reload')) recheck = setTimeout(refresh, RETRY_MS);
        await new Promise((resolve) => setTimeout(resolve, next.overview ? BETWEEN_READS_MS : RETRY_MS));
      }
      reading = false;
    };
    const stopListening = onChanged(refresh);
    window.addEventListener('focus', refresh);
    void refresh();
    return () => {
      mounted = false;
      stopListening();
      window.removeEventListener('focus', refresh);
    };
  }, [tabId]);
  return state;
}
