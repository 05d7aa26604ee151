import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { call } from '../../protocol/call';
import { dismissHint, hasHint } from '../../protocol/hint-routes';
import { ActionButton } from '../shared/action-button';
import { t } from './t';

/** Takes the hint off the icon for this site, for good. It shows only where there is a hint. */
export function DismissHint({ tabId, origin }: { tabId: number; origin: string }): VNode | null {
  const [state, setState] = useState<'none' | 'shown' | 'dismissed'>('none');
  useEffect(() => {
    call(hasHint, { tabId }).then((shown) => setState(shown ? 'shown' : 'none'), console.error);
  }, [tabId]);
  if (state === 'none') return null;
  return state === 'dismissed' ? (
    <p class="small muted" role="status">
      {t('hint_dismissed')}
    </p>
  ) : (
    <ActionButton
      small
      look="quiet"
      action={() => call(dismissHint, { origin }).then(() => setState('dismissed'))}
    >
      {t('hint_dismiss')}
    </ActionButton>
  );
}
