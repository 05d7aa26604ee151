import type { VNode } from 'preact';
import { useId } from 'preact/hooks';
import { call } from '../../protocol/call';
import type { AllowedTool } from '../../protocol/overview';
import { undoAnswer } from '../../protocol/ui-routes';
import { ActionButton } from '../shared/action-button';
import { Captured } from '../shared/captured';
import { siteName } from '../shared/words';
import { t } from './t';

function Allowed({ tool, folder, site, undoId }: AllowedTool): VNode {
  const textId = useId();
  return (
    <div class="beside">
      <p id={textId}>
        <Captured text={t(folder ? 'tools_folder' : 'tools_tool', tool, siteName(site), folder ?? '')} />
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
    <section class="card stack" style="--gap: 4px">
      <h2>{t('tools_heading')}</h2>
      {tools.map((allowed) => (
        <Allowed key={allowed.undoId} {...allowed} />
      ))}
    </section>
  );
}
