import type { VNode } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { LIMITS } from '../../../engine/limits';
import { isEmptyRuleFile } from '../../../engine/rules/parse-rule-file';
import { decodeRuleText } from '../../../engine/rules/rule-text';
import { runExamples } from '../../../engine/rules/run-examples';
import { USER_RULES_NAME } from '../../../policy/settings/managed';
import { setFields } from '../../../policy/settings/rule-edits';
import { call } from '../../../protocol/call';
import { getRuleBackup, saveRules } from '../../../protocol/options-routes';
import { Button } from '../../shared/button';
import { Captured, CapturedBlock } from '../../shared/captured';
import { Failure } from '../../shared/failure';
import { Notice } from '../../shared/notice';
import { useOptions } from '../options-context';
import { ConfirmButton, FileButton, Section } from '../parts';
import { t } from '../t';
import { useAttempt } from '../use-attempt';
import { type Built, useEngine } from '../use-engine';
import { useSettled } from '../use-settled';
import { YamlEditor } from '../yaml-editor';
import { ExampleList } from './example-list';
import { GitleaksImport } from './gitleaks-import';
import { RuleBackups } from './rule-backups';
import { EffectBadge } from './rule-row';

const addExampleRule = setFields('my.ticket', {
  reason: 'a ticket number',
  pattern: String.raw`\bTICKET-\d{4,}`,
  action: 'ask',
  examples: { match: ['TICKET-20417'], clean: ['TICKET-7'] },
});

function changesNothing(content: string): boolean {
  try {
    return isEmptyRuleFile({ name: USER_RULES_NAME, content });
  } catch {
    // The editor shows the fault.
    return false;
  }
}

export function RuleFile(): VNode {
  const { stored, previousRules, drafts, setDrafts, send } = useOptions();
  const action = useAttempt(drafts.rules?.text);
  const [openedEmpty, setOpenedEmpty] = useState(false);
  const draft = drafts.rules;
  const text = draft?.text ?? stored.rules;
  const settled = useSettled(text);
  const built = useEngine(settled);
  // Most people have no rule file, so only an empty draft or an empty opened file gets the warning.
  const isEmpty =
    useMemo(() => changesNothing(settled), [settled]) && (openedEmpty || draft?.text === settled);
  const conflict = draft !== undefined && draft.base !== stored.rules && draft.text !== stored.rules;

  const change = (next: string): void => {
    if (next !== text) setOpenedEmpty(false);
    const same = next === decodeRuleText(stored.rules);
    setDrafts({ rules: same ? undefined : { text: next, base: draft?.base ?? stored.rules } });
  };
  const save = (): Promise<void> =>
    action.run(async () => {
      if (!draft) return;
      await send(saveRules, { rules: draft.text, base: draft.base });
      // What was typed while the save was under way is a new draft.
      setDrafts(({ rules }) => ({
        rules: rules && rules.text !== draft.text ? { text: rules.text, base: draft.text } : undefined,
      }));
    });
  const restore = (rules: string): Promise<void> =>
    action.run(() => send(saveRules, { rules, base: stored.rules }));
  const open = (file: File): Promise<void> =>
    action.run(async () => {
      if (file.size > LIMITS.ruleFileBytes) throw new Error(t('rules_open_too_large'));
      const opened = decodeRuleText(new Uint8Array(await file.arrayBuffer()));
      change(opened);
      setOpenedEmpty(changesNothing(opened));
    });

  return (
    <>
      {conflict && (
        <Notice tone="warn" title={t('rules_conflict')}>
          {stored.rules ? (
            <CapturedBlock text={stored.rules} label={t('rules_conflict_saved')} />
          ) : (
            <p>{t('rules_conflict_empty')}</p>
          )}
          <div class="row">
            <Button onClick={() => setDrafts({ rules: undefined })}>{t('rules_conflict_theirs')}</Button>
            <Button onClick={() => setDrafts({ rules: { text, base: stored.rules } })}>
              {t('rules_conflict_mine')}
            </Button>
            <span>{t('rules_conflict_about')}</span>
          </div>
        </Notice>
      )}
      <div class="beside-editor">
        <div class="card section">
          <div class="row">
            <Button look="primary" disabled={!draft || conflict} onClick={save}>
              {t('options_save')}
            </Button>
            <Button disabled={!draft} onClick={() => action.run(async () => setDrafts({ rules: undefined }))}>
              {t('rules_discard')}
            </Button>
            <p role="status" class={draft ? 'unsaved' : 'muted'}>
              {t(draft ? 'rules_state_unsaved' : 'rules_state_saved')}
            </p>
          </div>
          <Failure error={action.error} />
          <YamlEditor
            label={t('rules_tab_file')}
            text={text}
            faults={built.faults}
            onChange={change}
            onSave={save}
          />
          <div class="row">
            <FileButton accept=".yaml,.yml,.json" onFile={open}>
              {t('rules_open')}
            </FileButton>
            <Button
              disabled={!!draft || previousRules === undefined || previousRules === stored.rules}
              onClick={() => restore(previousRules ?? '')}
            >
              {t('rules_previous')}
            </Button>
            <ConfirmButton
              disabled={!!draft || !stored.rules}
              question={t('rules_defaults_question')}
              onConfirm={() => restore('')}
            >
              {t('rules_defaults')}
            </ConfirmButton>
          </div>
          <RuleBackups
            disabled={!!draft}
            onOpen={(savedAt) => action.run(async () => change(await call(getRuleBackup, { savedAt })))}
          />
          <GitleaksImport engine={built.engine} text={text} onChange={change} />
        </div>
        <Section title={t('rules_examples')}>
          <DraftResults built={built} isEmpty={isEmpty} />
          {!built.error && !text.includes('my.ticket') && (
            <div>
              <Button onClick={() => action.run(async () => change(addExampleRule(text)))}>
                {t('rules_template')}
              </Button>
            </div>
          )}
        </Section>
      </div>
    </>
  );
}

function DraftResults({ built, isEmpty }: { built: Built; isEmpty: boolean }): VNode {
  const { engine, error, faults: refused } = built;
  const tried = useMemo(
    () =>
      engine?.rules
        .filter((rule) => rule.file === USER_RULES_NAME)
        .map((rule) => ({ rule, results: runExamples(engine, rule) })) ?? [],
    [engine],
  );
  if (error) return <Failure error={t('options_line', error.line, error.cause)} />;
  const failed = tried.flatMap(({ results }) => results).filter(({ passed }) => !passed).length;
  return (
    <>
      {refused.length > 0 && (
        <Notice tone="warn" title={t('rules_refused')}>
          {refused.map(({ line, cause }) => (
            <Captured key={line} text={t('options_line', line, cause)} />
          ))}
        </Notice>
      )}
      {failed > 0 && <Notice tone="warn">{t.count('rules_examples_failed', failed)}</Notice>}
      {isEmpty && <Notice tone="warn">{t('rules_empty')}</Notice>}
      {tried.length === 0 && <p class="muted">{t('rules_examples_hint')}</p>}
      {tried.map(({ rule, results }) => (
        <div key={rule.id} class="stack" style="--gap: 6px">
          <h3 class="row spread">
            <code>{rule.id}</code> <EffectBadge rule={rule} />
          </h3>
          <ExampleList results={results} />
        </div>
      ))}
    </>
  );
}
