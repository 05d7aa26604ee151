import type { VNode } from 'preact';
import { useId } from 'preact/hooks';
import type { Answer } from '../../policy/approvals/answers';
import type { PendingItem } from '../../policy/approvals/pending-item';
import { type CallScope, writesFiles } from '../../policy/tools/call-scope';
import { sentences } from '../../protocol/sentences';
import { AllowButton } from '../shared/allow-button';
import { Captured } from '../shared/captured';
import { listed } from '../shared/words';
import { t } from './t';

interface ScopeButtonsProps {
  item: PendingItem;
  disabled: boolean;
  answer(answer: Answer): void;
}

function labelOf({ kind, tool, only, mcp, runsPrograms }: CallScope): string {
  if (kind === 'command') return t('answer_scope_command');
  if (kind === 'recipient') return t.count('answer_scope_recipient', only.length, tool);
  if (kind === 'folder') return writesFiles(tool) ? t('answer_scope_writes') : t('answer_scope_folder', tool);
  if (mcp) return t('answer_scope_server', tool, mcp.server);
  return runsPrograms ? t('answer_scope_any_command') : t('answer_scope_tool', tool);
}

function detailOf({ kind, only, runsPrograms }: CallScope): string {
  if (kind === 'tool') return runsPrograms ? t('answer_scope_any_command_covers') : '';
  return t(`answer_scope_${kind}_covers`, listed(only));
}

/** The answers that also cover later calls, the narrowest first. */
export function ScopeButtons({ item, disabled, answer }: ScopeButtonsProps): VNode | null {
  const aboutId = useId();
  const { scopes = [] } = item;
  if (item.changesAgent) return <p class="small muted">{t('answer_scope_alone')}</p>;
  if (!scopes[0]) return null;
  const { mcp } = scopes[0];
  const about = [
    ...scopes.map(detailOf),
    mcp ? t('answer_scope_lasts_client', mcp.server) : t('answer_scope_lasts'),
    t('answer_scope_covers'),
  ];
  return (
    <>
      <div class="row">
        {scopes.map((scope) => (
          <AllowButton
            key={scope.kind}
            subject={item.id}
            disabled={disabled}
            aria-describedby={aboutId}
            onClick={() => answer(scope.kind)}
          >
            <Captured text={labelOf(scope)} />
          </AllowButton>
        ))}
      </div>
      <p id={aboutId} class="small muted">
        <Captured text={sentences(...about)} />
      </p>
    </>
  );
}
