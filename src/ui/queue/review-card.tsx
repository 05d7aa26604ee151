import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import type { PendingItem } from '../../policy/approvals/pending-item';
import type { DefinitionReview } from '../../policy/tools/definition-review';
import { sentenceGap } from '../../protocol/sentences';
import { Captured, CapturedBlock } from '../shared/captured';
import { Details } from '../shared/details';
import { AnswerButtons } from './answer-buttons';
import { Diff } from './call-arguments';
import { editLines } from './diff-lines';
import { HostCard } from './host-card';
import { t } from './t';

type Tool = DefinitionReview['tools'][number];

/** The unchanged lines that stay on each side of a change. */
const CONTEXT = 2;
/** In a longer list, the names would be lost among the definitions. */
const MAX_UNFOLDED = 5;

/** A box shows only its first lines, so what is unchanged is folded away, lest it push a change out of sight. */
function Change({ before, after }: { before: string; after: string }): VNode {
  const lines = useMemo(() => {
    const all = editLines({ text: before, marks: [] }, { text: after, marks: [] });
    const isNear = (at: number): boolean =>
      !!all?.slice(Math.max(0, at - CONTEXT), at + CONTEXT + 1).some(({ change }) => change !== 'kept');
    return all?.flatMap((line, at) =>
      isNear(at) ? line : at === 0 || isNear(at - 1) ? { ...line, text: '…' } : [],
    );
  }, [before, after]);
  return (
    <>
      {lines && <Diff name={t('review_change')} lines={lines} signed />}
      <Whole title={t('review_before')} text={before} />
      <Whole title={t('review_after')} text={after} open={!lines} />
    </>
  );
}

function Whole({ title, text, open }: { title: string; text: string; open?: boolean }): VNode {
  return (
    <Details summary={title} open={open}>
      <CapturedBlock text={text} label={title} />
    </Details>
  );
}

function ToolGroup({ heading, tools }: { heading: string; tools: Tool[] }): VNode | null {
  if (tools.length === 0) return null;
  return (
    <div class="stack" style="--gap: 2px">
      <h4 class="small">{heading}</h4>
      {tools.map(({ name, after }) => (
        <Whole key={name} title={name} text={after} open={tools.length <= MAX_UNFOLDED} />
      ))}
    </div>
  );
}

function FirstList({ review: { server, tools } }: { review: DefinitionReview }): VNode {
  return (
    <>
      <p>
        <Captured text={t('review_first', server)} />
      </p>
      <ToolGroup heading={t('review_unasked')} tools={tools.filter(({ unasked }) => unasked)} />
      <ToolGroup heading={t('review_asking')} tools={tools.filter(({ unasked }) => !unasked)} />
    </>
  );
}

function OneTool({ server, tool: { name, before, after, unasked } }: { server: string; tool: Tool }): VNode {
  return (
    <>
      <p>
        <Captured text={t(before === undefined ? 'review_new' : 'review_changed', server, name)} />
        {sentenceGap()}
        <strong>{t(unasked ? 'review_will_run' : 'review_will_ask')}</strong>
      </p>
      {before === undefined ? (
        <CapturedBlock text={after} label={t('review_after')} />
      ) : (
        <Change {...{ before, after }} />
      )}
    </>
  );
}

/** An MCP server's first list of tools, or one tool that it has added or changed. */
export function ReviewCard({ item, review }: { item: PendingItem; review: DefinitionReview }): VNode {
  const [tool] = review.tools;
  return (
    <HostCard host={item.host} verdict="ask">
      {review.isFirst || !tool ? (
        <FirstList review={review} />
      ) : (
        <OneTool server={review.server} tool={tool} />
      )}
      <p class="small muted">{t('review_about')}</p>
      <AnswerButtons item={item} canOverride={false} />
    </HostCard>
  );
}
