import type { VNode } from 'preact';
import type { Finding, View } from '../../engine/evidence';
import type { PendingItem } from '../../policy/approvals/pending-item';
import { CapturedBlock } from '../shared/captured';
import { DecodedViews, FindingList } from '../shared/evidence';
import { CallArguments } from './call-arguments';
import { Exact } from './exact';
import { t } from './t';

/** Every address has these, and they hide nothing. */
const PLAIN_DECODINGS = ['percent', 'URL'];

interface EvidenceProps {
  views: View[];
  findings: Finding[];
}

/** Exactly what would be sent or run. */
export function Subject({ item: { subject, views } }: { item: PendingItem }): VNode {
  if (subject.kind === 'tool') return <CallArguments args={subject.args} views={views} />;
  const { url, method, body } = subject;
  return (
    <>
      <Exact label={method === 'GET' ? t('item_address') : t('item_address_with', method)} text={url} />
      {body && <Exact label={t('item_body')} text={body} />}
    </>
  );
}

/** The data for reading: the parts with evidence, or else those that were disguised. */
export function FoundText({
  views,
  findings,
  label,
  limit,
}: EvidenceProps & { label: string; limit: number }): VNode {
  // The host is the item's heading already.
  const hostRules = findings.filter((finding) => finding.kind === 'host').map((finding) => finding.rule);
  const marked = views.filter((view) =>
    view.marks.some((mark) => view.decodings.length > 0 || !hostRules.includes(mark.rule)),
  );
  const shown = marked.length > 0 ? marked : views.filter(({ decodings }) => decodings.length > 0);
  return (
    <>
      {shown.slice(0, limit).map(({ text, marks, decodings }) => {
        const wasDisguised = decodings.some((name) => !PLAIN_DECODINGS.includes(name));
        return (
          <figure key={text} class="stack decoded" style="--gap: 2px">
            <figcaption class="small muted">{wasDisguised ? t('item_disguised', label) : label}</figcaption>
            <CapturedBlock text={text} marks={marks} label={label} />
          </figure>
        );
      })}
    </>
  );
}

/** Where each thing was found, and by which rule. */
export function TechnicalDetails({ views, findings }: EvidenceProps): VNode {
  return (
    <>
      <FindingList findings={findings} />
      <DecodedViews views={views} />
    </>
  );
}

export function ItemEvidence(evidence: EvidenceProps): VNode {
  return (
    <>
      <FoundText {...evidence} label={t('item_would_send')} limit={2} />
      {evidence.findings.length > 0 && (
        <details>
          <summary class="small muted">{t('item_technical')}</summary>
          <div class="stack">
            <TechnicalDetails {...evidence} />
          </div>
        </details>
      )}
    </>
  );
}
