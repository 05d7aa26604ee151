import type { VNode } from 'preact';
import { useId } from 'preact/hooks';
import type { DeclaredKind } from '../../policy/settings/site';
import { declareTool } from '../../protocol/app-routes';
import { call } from '../../protocol/call';
import { AllowButton } from '../shared/allow-button';
import { Button } from '../shared/button';
import { Captured } from '../shared/captured';
import { Failure } from '../shared/failure';
import { useAction } from '../shared/use-action';
import { siteName } from '../shared/words';
import { t } from './t';

/** Asks once what the tool is that found these waiting pictures. */
export function ToolQuestion({ site, tool, count }: { site: string; tool: string; count: number }): VNode {
  const { run, busy, error } = useAction();
  const questionId = useId();
  const declare = (kind: DeclaredKind): Promise<void> =>
    run(() => call(declareTool, { origin: site, tool, kind }));
  return (
    <section class="item stack" aria-labelledby={questionId}>
      <h3 id={questionId}>
        <Captured text={t('question_tool', tool)} />
      </h3>
      <p>{t.count('question_tool_found', count)}</p>
      <div class="row">
        <AllowButton subject={tool} disabled={busy} onClick={() => declare('search')}>
          {t('question_tool_search')}
        </AllowButton>
        <Button disabled={busy} onClick={() => declare('private')}>
          {t('question_tool_private')}
        </Button>
      </div>
      <p class="small muted">
        <Captured text={t('question_tool_covers', siteName(site))} />
      </p>
      <Failure error={error} />
    </section>
  );
}
