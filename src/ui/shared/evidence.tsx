import type { VNode } from 'preact';
import type { Finding, View } from '../../engine/evidence';
import { reasonText, translated } from '../../protocol/phrases';
import { Captured, CapturedBlock } from './captured';
import { t } from './i18n';
import { capitalised } from './words';

function whereabouts({ place, decodings }: Pick<View, 'place' | 'decodings'>): string {
  const where = translated('place', place);
  const steps = decodings.map((name) => translated('decoding', name)).join(t('evidence_then'));
  return steps ? t('evidence_place_decoded', where, steps) : t('evidence_place', where);
}

/** Decoded data with the evidence marked. */
export function DecodedViews({ views }: { views: readonly View[] }): VNode {
  return (
    <>
      {views.map((view) => (
        <figure
          key={JSON.stringify([view.place, view.decodings, view.text])}
          class="stack decoded"
          style="--gap: 2px"
        >
          <figcaption class="small muted">
            <Captured text={whereabouts(view)} />
          </figcaption>
          <CapturedBlock text={view.text} marks={view.marks} label={whereabouts(view)} />
        </figure>
      ))}
    </>
  );
}

interface FindingListProps {
  findings: readonly Finding[];
  /** Adds each finding's place and redacted excerpt, for when there are no decoded views to show. */
  excerpts?: boolean;
}

export function FindingList({ findings, excerpts = false }: FindingListProps): VNode | null {
  if (findings.length === 0) return null;
  return (
    <ul class="plain-list stack small" style="--gap: 2px">
      {findings.map((finding) => (
        <li key={JSON.stringify(finding)}>
          <Captured text={capitalised(reasonText(finding))} />{' '}
          <span class="muted">
            · {t('evidence_rule')} <Captured text={finding.rule} />
          </span>
          {excerpts && (
            <p class="muted">
              <Captured text={whereabouts(finding)} />
              {finding.excerpt && (
                <>
                  {': '}
                  <code>
                    <Captured text={translated('excerpt', finding.excerpt)} />
                  </code>
                </>
              )}
            </p>
          )}
        </li>
      ))}
    </ul>
  );
}
