import type { VNode } from 'preact';
import type { RuleEngine } from '../../../engine/create-engine';
import { LIMITS } from '../../../engine/limits';
import { type Imported, importGitleaks } from '../../../engine/rules/gitleaks';
import { addEntries } from '../../../policy/settings/rule-edits';
import { Captured } from '../../shared/captured';
import { Failure } from '../../shared/failure';
import { Notice } from '../../shared/notice';
import { FileButton } from '../parts';
import { t } from '../t';
import { useAttempt } from '../use-attempt';

interface Props {
  /** There is none while the draft has an error. */
  engine: RuleEngine | undefined;
  text: string;
  onChange: (text: string) => void;
}

/** Adds a gitleaks configuration's rules to the draft, and lists what could not be carried over. */
export function GitleaksImport({ engine, text, onChange }: Props): VNode {
  const { run, result: imported, error } = useAttempt<Imported>(text);
  const open = (file: File): Promise<void> =>
    run(async () => {
      if (!engine) throw new Error(t('rules_import_draft_fault'));
      if (file.size > LIMITS.ruleFileBytes) throw new Error(t('rules_open_too_large'));
      const content = new Uint8Array(await file.arrayBuffer());
      const result = importGitleaks({ name: file.name, content }, (pattern) => engine.patternFault(pattern));
      if (result.rules.length > 0) onChange(addEntries(result.rules)(text));
      return result;
    });
  return (
    <section class="stack" aria-label={t('rules_import')}>
      <div class="row">
        <FileButton accept=".toml" onFile={open}>
          {t('rules_import_open')}
        </FileButton>
        <p role="status" class="muted">
          {imported ? t.count('rules_import_done', imported.rules.length) : t('rules_import_about')}
        </p>
      </div>
      <Failure error={error} />
      {imported && imported.omissions.length > 0 && (
        <Notice tone="warn" title={t('rules_import_omitted')}>
          <ul>
            {imported.omissions.map(({ subject, cause }) => (
              <li key={subject + cause}>
                <Captured text={`${subject}: ${cause}`} />
              </li>
            ))}
          </ul>
        </Notice>
      )}
    </section>
  );
}
