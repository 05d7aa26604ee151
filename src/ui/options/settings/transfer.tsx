import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { decodeRuleText } from '../../../engine/rules/rule-text';
import {
  MAX_SETTINGS_FILE_SIZE,
  omissionsOf,
  readSettingsFile,
} from '../../../policy/settings/settings-file';
import { call } from '../../../protocol/call';
import {
  exportSettings,
  type ImportPreview,
  importSettings,
  previewImport,
} from '../../../protocol/options-routes';
import { translated } from '../../../protocol/phrases';
import { sentences } from '../../../protocol/sentences';
import { Badge } from '../../shared/badge';
import { Button } from '../../shared/button';
import { Captured, CapturedBlock } from '../../shared/captured';
import { Failure } from '../../shared/failure';
import { Checkbox } from '../../shared/fields';
import { Notice } from '../../shared/notice';
import { errorText } from '../../shared/words';
import { download } from '../download';
import { useOptions } from '../options-context';
import { FileButton, Section } from '../parts';
import { examineProfile } from '../profiles/examine-profile';
import type { Result } from '../rules/effect-sentences';
import { t } from '../t';
import { useAttempt } from '../use-attempt';

interface Chosen extends ImportPreview {
  name: string;
  file: string;
}

async function preview(chosen: File): Promise<Chosen> {
  try {
    if (chosen.size > MAX_SETTINGS_FILE_SIZE) throw new Error(t('settings_import_too_large'));
    const file = decodeRuleText(new Uint8Array(await chosen.arrayBuffer()));
    for (const [index, yaml] of (readSettingsFile(file).profiles ?? []).entries()) {
      const { fault } = examineProfile(yaml);
      if (fault) throw new Error(t('settings_import_profile_fault', index + 1, fault.line, fault.cause));
    }
    return { name: chosen.name, file, ...(await call(previewImport, { file })) };
  } catch (cause) {
    throw new Error(t('settings_import_failed', chosen.name, errorText(cause)));
  }
}

export function Transfer(): VNode {
  const { stored, effective, policy, send } = useOptions();
  const [withTerms, setWithTerms] = useState(false);
  const [chosen, setChosen] = useState<Chosen>();
  const action = useAttempt<Result>(withTerms);
  const start = (work: () => Promise<Result | undefined>): Promise<void> => {
    setChosen(undefined);
    return action.run(work);
  };

  const save = async (): Promise<Result> => {
    const file = await call(exportSettings, { terms: withTerms });
    download('settings', 'json', [file]);
    const { terms, pathGrants, mentionsTerm } = omissionsOf(file, stored, effective.terms, Date.now());
    const warnings = [
      terms > 0 && t.count('settings_export_no_terms', terms),
      mentionsTerm && t('settings_export_mentions'),
      pathGrants > 0 && t.count('settings_export_no_paths', pathGrants),
    ].filter(Boolean);
    return {
      tone: warnings.length > 0 ? 'warn' : 'good',
      text: sentences(t('settings_export_done'), ...warnings),
    };
  };
  const open = async (file: File): Promise<Result | undefined> => {
    const next = await preview(file);
    if (next.changes.length === 0) return { tone: 'good', text: t('settings_import_same', next.name) };
    setChosen(next);
    return undefined;
  };
  const apply = async ({ file, base }: Chosen): Promise<Result> => {
    await send(importSettings, { file, base });
    return { tone: 'good', text: t('settings_import_done') };
  };

  return (
    <Section title={t('settings_transfer')} about={t('settings_transfer_about')}>
      <Checkbox label={t('settings_export_terms')} checked={withTerms} onChange={setWithTerms} />
      <div class="row">
        <Button onClick={() => start(save)}>{t('settings_export')}</Button>
        <FileButton accept=".json,application/json" onFile={(file) => start(() => open(file))}>
          {t('settings_import')}
        </FileButton>
      </div>
      <Failure error={action.error} />
      {action.result && <Notice {...action.result} />}
      {chosen && (
        <div class="stack" style="--gap: 10px">
          <h3 aria-live="polite">
            <Captured text={t('settings_import_preview', chosen.name)} />
          </h3>
          <ul class="plain-list lines">
            {chosen.changes.map(({ site, summary, loosens }) => (
              <li key={`${site} ${summary}`}>
                <div class="grow">
                  <Captured text={translated('change', summary)} />
                  {site && (
                    <p class="small muted">
                      <Captured text={site} />
                    </p>
                  )}
                </div>
                {loosens && <Badge tone="warn">{t('settings_import_loosens')}</Badge>}
              </li>
            ))}
          </ul>
          {chosen.rules && (
            <>
              <p class="muted">{t('settings_import_rules')}</p>
              <CapturedBlock text={chosen.rules} label={t('settings_import_rules')} />
            </>
          )}
          {policy.active && <p class="muted">{t('settings_import_managed')}</p>}
          <div class="row">
            <Button look="primary" onClick={() => start(() => apply(chosen))}>
              {t.count('settings_import_apply', chosen.changes.length)}
            </Button>
            <Button onClick={() => setChosen(undefined)}>{t('button_cancel')}</Button>
          </div>
        </div>
      )}
    </Section>
  );
}
