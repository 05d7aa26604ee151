import type { VNode } from 'preact';
import type { Finding, View } from '../../engine/evidence';
import type { PendingItem } from '../../policy/approvals/pending-item';
import type { Mention } from '../../policy/conversation/mentions';
import { reasonText, translated } from '../../protocol/phrases';
import { Captured } from '../shared/captured';
import { Details } from '../shared/details';
import { capitalised } from '../shared/words';
import { CallArguments } from './call-arguments';
import { Exact, Quote } from './figure';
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

/** The words that named the destination, as text. */
export function Passage({ mention: { source, passage } }: { mention: Mention }): VNode {
  return <Quote label={t('incident_passage', translated('origin', source))} text={passage} />;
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
          <Quote key={text} label={wasDisguised ? t('item_disguised', label) : label} {...{ text, marks }} />
        );
      })}
    </>
  );
}

function whereabouts({ place, decodings }: View): string {
  const where = translated('place', place);
  const steps = decodings.map((name) => translated('decoding', name)).join(t('evidence_then'));
  return steps ? t('evidence_place_decoded', where, steps) : t('evidence_place', where);
}

/** Where each thing was found, and by which rule. */
export function TechnicalDetails({ views, findings }: EvidenceProps): VNode {
  return (
    <>
      {findings.map((finding) => (
        <p key={JSON.stringify(finding)} class="small">
          <Captured text={capitalised(reasonText(finding))} />{' '}
          <span class="muted">
            · {t('evidence_rule')} <Captured text={finding.rule} />
          </span>
        </p>
      ))}
      {views.map((view) => (
        <Quote key={JSON.stringify(view)} label={whereabouts(view)} text={view.text} marks={view.marks} />
      ))}
    </>
  );
}

export function ItemEvidence(evidence: EvidenceProps): VNode {
  return (
    <>
      <FoundText {...evidence} label={t('item_would_send')} limit={2} />
      {evidence.findings.length > 0 && (
        <Details summary={t('item_technical')}>
          <TechnicalDetails {...evidence} />
        </Details>
      )}
    </>
  );
}
