import type { VNode } from 'preact';
import type { RuleEngine } from '../../../engine/create-engine';
import { LIMITS } from '../../../engine/limits';
import { type Imported, importGitleaks } from '../../../engine/rules/gitleaks';
import { addEntries } from '../../../policy/settings/rule-edits';
import { Captured } from '../../shared/captured';
import { Notice } from '../../shared/notice';
import { Failure, FileButton } from '../parts';
import { t } from '../t';
import { useAttempt, useNote } from '../use-note';

interface Props {
  /** There is none while the draft has an error. */
  engine: RuleEngine | undefined;
  text: string;
  onChange: (text: string) => void;
}

/** Adds a gitleaks configuration's rules to the draft, and lists what could not be carried over. */
export function GitleaksImport({ engine, text, onChange }: Props): VNode {
  const action = useAttempt(text);
  const [imported, setImported] = useNote<Imported>(text);
  const open = (file: File): Promise<void> =>
    action.run(async () => {
      setImported(undefined);
      if (!engine) throw new Error(t('rules_import_draft_fault'));
      if (file.size > LIMITS.ruleFileBytes) throw new Error(t('rules_open_too_large'));
      const content = new Uint8Array(await file.arrayBuffer());
      const result = importGitleaks({ name: file.name, content }, (pattern) => engine.patternFault(pattern));
      if (result.rules.length > 0) onChange(addEntries(result.rules)(text));
      setImported(result);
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
      <Failure error={action.error} />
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
