import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import { allProfiles } from '../../../policy/settings/profiles';
import { saveProfile } from '../../../protocol/options-routes';
import { Button } from '../../shared/button';
import { Failure } from '../../shared/failure';
import { Notice } from '../../shared/notice';
import { type ProfileDraft, useOptions } from '../options-context';
import { ConfirmButton } from '../parts';
import { t } from '../t';
import { useAttempt } from '../use-attempt';
import { useSettled } from '../use-settled';
import { YamlEditor } from '../yaml-editor';
import { examineProfile } from './examine-profile';

export function ProfileEditor({ draft }: { draft: ProfileDraft }): VNode {
  const { setDrafts, send } = useOptions();
  const action = useAttempt(draft.text);
  const settled = useSettled(draft.text);
  const { profile, fault } = useMemo(() => examineProfile(settled), [settled]);
  const faults = useMemo(() => (fault ? [fault] : []), [fault]);
  const replaced = allProfiles([]).find(({ id }) => id === profile?.id);
  const close = (): void => setDrafts({ profile: undefined });
  const save = (): Promise<void> =>
    action.run(async () => {
      if (examineProfile(draft.text).fault) return;
      await send(saveProfile, { yaml: draft.text, base: draft.base });
      close();
    });
  return (
    <div class="card section">
      <YamlEditor
        label={t('profiles_editor')}
        text={draft.text}
        faults={faults}
        onChange={(text) => setDrafts({ profile: { ...draft, text } })}
        onSave={save}
      />
      <Failure error={fault ? t('options_line', fault.line, fault.cause) : action.error} />
      {replaced && <Notice tone="info">{t('profiles_replaces', replaced.name)}</Notice>}
      <div class="row">
        <Button look="primary" disabled={!!fault} onClick={save}>
          {t('options_save')}
        </Button>
        {draft.text === draft.opened ? (
          <Button onClick={close}>{t('button_cancel')}</Button>
        ) : (
          <ConfirmButton
            question={t('profiles_discard_question')}
            answers={[t('profiles_discard'), t('profiles_keep')]}
            onConfirm={close}
          >
            {t('button_cancel')}
          </ConfirmButton>
        )}
      </div>
    </div>
  );
}
