import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import { type Profile, parseProfile } from '../../../policy/settings/profile';
import { allProfiles } from '../../../policy/settings/profiles';
import { saveProfile } from '../../../protocol/options-routes';
import { Button } from '../../shared/button';
import { Notice } from '../../shared/notice';
import { useAction } from '../../shared/use-action';
import { type Draft, useOptions } from '../options-context';
import { Failure } from '../parts';
import { t } from '../t';
import { type Fault, faultOf } from '../use-engine';
import { useSettled } from '../use-settled';
import { YamlEditor } from '../yaml-editor';

const FILE = 'profile';

function isSelector(text: string): boolean {
  try {
    document.createDocumentFragment().querySelector(text);
    return true;
  } catch {
    return false;
  }
}

/** Only a page can tell whether a selector is one, so that part of the check is made here. */
function examine(yaml: string): { profile?: Profile; fault?: Fault } {
  try {
    const profile = parseProfile(yaml, FILE);
    const bad = [...profile.recognise.flat(), ...Object.values(profile.selectors)].find(
      (each) => !isSelector(each),
    );
    if (bad === undefined) return { profile };
    const line = Math.max(1, yaml.split('\n').findIndex((each) => each.includes(bad)) + 1);
    return { fault: { line, column: 1, cause: t('profiles_bad_selector', bad), severity: 'error' } };
  } catch (error) {
    return { fault: faultOf(error, FILE) };
  }
}

export function ProfileEditor({ draft }: { draft: Draft<string | undefined> }): VNode {
  const { setDrafts, send } = useOptions();
  const action = useAction();
  const settled = useSettled(draft.text);
  const { profile, fault } = useMemo(() => examine(settled), [settled]);
  const faults = useMemo(() => (fault ? [fault] : []), [fault]);
  const replaced = allProfiles([]).find(({ id }) => id === profile?.id);
  const close = (): void => setDrafts({ profile: undefined });
  const save = (): Promise<void> =>
    action.run(async () => {
      if (examine(draft.text).fault) return;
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
        <Button onClick={close}>{t('options_cancel')}</Button>
      </div>
    </div>
  );
}
