import type { VNode } from 'preact';
import { call } from '../../protocol/call';
import type { Overview } from '../../protocol/overview';
import { dismissModeNotice } from '../../protocol/ui-routes';
import { ActionButton } from '../shared/action-button';
import { Notice } from '../shared/notice';
import { commaListed, siteName } from '../shared/words';
import { t } from './t';

/** Says which sites Sluice has taken out of relaxed mode. */
export function ModeNotice({ overview }: { overview: Overview }): VNode | null {
  const { movedToStandard: origins } = overview;
  if (origins.length === 0) return null;
  return (
    <Notice tone="info" title={t.count('moved_title', origins.length, commaListed(origins.map(siteName)))}>
      <p>{t('moved_about')}</p>
      <ActionButton small action={() => call(dismissModeNotice, {})}>
        {t('button_dismiss')}
      </ActionButton>
    </Notice>
  );
}
