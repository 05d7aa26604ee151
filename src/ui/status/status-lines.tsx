import type { VNode } from 'preact';
import type { TabStatus } from '../../protocol/overview';
import type { Tone } from '../shared/badge';
import { snake } from '../shared/words';
import type { SiteState } from './site-state';
import { t } from './t';

const TONES = {
  guarded: 'good',
  paused: 'warn',
  faulty: 'bad',
  stream: 'good',
  'not-begun': 'neutral',
  page: 'warn',
  'typed-only': 'neutral',
  gated: 'good',
  'gate-down': 'warn',
  watched: 'warn',
  invisible: 'neutral',
} satisfies Record<string, Tone>;

/** What Sluice does and does not see on this site. */
export function StatusLines({ tab, state }: { tab: TabStatus; state: SiteState }): VNode {
  const requests = state === 'paused' || state === 'faulty' ? state : 'guarded';
  const tools = state === 'paused' && tab.serverTools === 'gated' ? state : tab.serverTools;
  return (
    <dl class="status-lines">
      <dt>{t('line_requests')}</dt>
      <dd class={`tone-${TONES[requests]}`}>{t(`line_requests_${requests}`)}</dd>
      <dt>{t('line_conversation')}</dt>
      <dd class={`tone-${tab.conversationOverflowed ? 'warn' : TONES[tab.conversation]}`}>
        {tab.conversationOverflowed && tab.conversation === 'stream'
          ? t('line_conversation_partly')
          : t(`line_conversation_${snake(tab.conversation)}`)}
        {tab.format && <p class="small muted">{t(`line_format_${snake(tab.format)}`)}</p>}
        {tab.conversationOverflowed && <p class="small muted">{t('line_conversation_overflowed')}</p>}
        {tab.unseen.map((part) => (
          <p key={part} class="small muted">
            {t(`line_unseen_${part}`)}
          </p>
        ))}
      </dd>
      <dt>{t('line_tools')}</dt>
      <dd class={`tone-${TONES[tools]}`}>{t(`line_tools_${snake(tools)}`)}</dd>
    </dl>
  );
}
