import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { parse } from 'tldts';
import { parseHost, setHost } from '../../../policy/settings/rule-edits';
import { call } from '../../../protocol/call';
import { getHostEffect, getTermEffect, protectTerm } from '../../../protocol/options-routes';
import { Button } from '../../shared/button';
import { Captured } from '../../shared/captured';
import { InlineForm, TextField } from '../../shared/fields';
import { Notice } from '../../shared/notice';
import { Segments } from '../../shared/segments';
import { useOptions } from '../options-context';
import { t } from '../t';
import { useAttempt } from '../use-attempt';
import { hostRuleResult, type Result, termResult } from './effect-sentences';
import { useRuleEdit } from './use-rule-edit';

type Kind = 'block' | 'allow' | 'term';

/** Whether the name is a suffix such as `com` or `github.io`. */
function isShared(host: string): boolean {
  const { domain, isIcann, isPrivate } = parse(host, { allowPrivateDomains: true });
  return !domain && Boolean(isIcann || isPrivate);
}

/** The short form for the common cases. With a `host`, it offers the two rules about hosts. */
export function QuickRule({ host }: { host?: string }): VNode {
  const { policy, send } = useOptions();
  const edit = useRuleEdit();
  const [kind, setKind] = useState<Kind>('block');
  const [text, setText] = useState(host ?? '');
  const action = useAttempt<Result>(kind, text);
  const done = action.result;
  const kinds: Kind[] = host === undefined ? ['block', 'allow', 'term'] : ['block', 'allow'];

  const addHost = async (verdict: 'block' | 'allow'): Promise<Result> => {
    const name = parseHost(text);
    if (verdict === 'allow' && isShared(name)) throw new Error(t('rules_quick_shared', name));
    await edit(setHost(name, verdict));
    return hostRuleResult(verdict, await call(getHostEffect, { host: name }));
  };
  const addTerm = async (): Promise<Result> => {
    await send(protectTerm, { term: text, on: true });
    return termResult(await call(getTermEffect, { term: text }));
  };
  const add = async (): Promise<Result> => {
    const result = await (kind === 'term' ? addTerm() : addHost(kind));
    setText((typed) => (typed === text && host === undefined ? '' : typed));
    return result;
  };
  return (
    <div class="stack" style="--gap: 10px">
      <Segments<Kind>
        label={t('rules_quick_kind')}
        value={kind}
        choices={kinds.map((each) => [each, t(`rules_quick_${each}`)])}
        locked={policy.active ? ['allow'] : []}
        onChange={setKind}
      />
      <InlineForm action={action} onSubmit={add}>
        <TextField
          label={t(kind === 'term' ? 'rules_quick_term_label' : 'rules_quick_host')}
          placeholder={kind === 'term' ? t('rules_quick_term_example') : 'example.net'}
          value={text}
          onInput={setText}
        />
        <Button type="submit" look="primary">
          {t('rules_quick_add')}
        </Button>
      </InlineForm>
      {done?.tone === 'warn' && <Notice {...done} />}
      <p class="muted">
        <strong role="status" class="done">
          <Captured text={done?.tone === 'good' ? done.text : ''} />
        </strong>{' '}
        {done?.tone !== 'warn' && t(`rules_quick_about_${kind}`)}
      </p>
    </div>
  );
}
