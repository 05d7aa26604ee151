import type { VNode } from 'preact';
import { useId } from 'preact/hooks';
import { call } from '../../protocol/call';
import type { AllowedTool } from '../../protocol/overview';
import { undoAnswer } from '../../protocol/ui-routes';
import { ActionButton } from '../shared/action-button';
import { Captured } from '../shared/captured';
import { listed, siteName } from '../shared/words';
import { t } from './t';

function Allowed({ kind, tool, only, mcp, site, undoId }: AllowedTool): VNode {
  const textId = useId();
  return (
    <div class="beside">
      <p id={textId}>
        <Captured text={t(`tools_${kind}`, tool, mcp?.server ?? siteName(site), listed(only))} />
      </p>
      <ActionButton small aria-describedby={textId} action={() => call(undoAnswer, { undoId })}>
        {t('tools_revoke')}
      </ActionButton>
    </div>
  );
}

export function AllowedTools({ tools }: { tools: AllowedTool[] }): VNode | null {
  if (tools.length === 0) return null;
  return (
    <section class="stack" style="--gap: 4px">
      <h2>{t('tools_heading')}</h2>
      {tools.map((allowed) => (
        <Allowed key={allowed.undoId} {...allowed} />
      ))}
    </section>
  );
}
