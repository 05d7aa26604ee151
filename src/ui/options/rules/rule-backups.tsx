import type { VNode } from 'preact';
import { MAX_RULE_BACKUPS } from '../../../policy/settings/rule-backups';
import { listRuleBackups } from '../../../protocol/options-routes';
import { Button } from '../../shared/button';
import { Captured } from '../../shared/captured';
import { useLive } from '../../shared/use-live';
import { commaListed } from '../../shared/words';
import { Disclosure } from '../parts';
import { t } from '../t';

const MAX_NAMED = 3;

interface RuleBackupsProps {
  disabled: boolean;
  onOpen: (savedAt: number) => void;
}

function summaryOf(removed: readonly string[]): string {
  if (removed.length === 0) return t('rules_backup_other');
  const more = removed.length > MAX_NAMED ? ` +${removed.length - MAX_NAMED}` : '';
  return t('rules_backup_removed', commaListed(removed.slice(0, MAX_NAMED)) + more);
}

export function RuleBackups({ disabled, onOpen }: RuleBackupsProps): VNode | null {
  const backups = useLive(listRuleBackups, {}, 1000).value ?? [];
  if (backups.length === 0) return null;
  return (
    <Disclosure summary={t('rules_backups')}>
      <div class="stack">
        <p class="muted">{t('rules_backups_about', MAX_RULE_BACKUPS)}</p>
        <ul class="plain-list lines">
          {backups.map(({ savedAt, removed }) => (
            <li key={savedAt}>
              <div id={`backup-${savedAt}`} class="grow">
                <Captured text={summaryOf(removed)} />
                <p class="small muted">
                  {new Date(savedAt).toLocaleString([], { dateStyle: 'medium', timeStyle: 'short' })}
                </p>
              </div>
              <Button
                small
                look="quiet"
                disabled={disabled}
                aria-describedby={`backup-${savedAt}`}
                onClick={() => onOpen(savedAt)}
              >
                {t('rules_backup_open')}
              </Button>
            </li>
          ))}
        </ul>
      </div>
    </Disclosure>
  );
}
