import type { VNode } from 'preact';
import type { Finding, View } from '../../engine/evidence';
import { Captured, CapturedBlock } from '../shared/captured';
import { DecodedViews, FindingList } from '../shared/evidence';
import { t } from './t';

const VIEWS_SHOWN = 2;
/** Text of this length may not fit its box. */
export const LONG = 200;

export function Exact({ label, text }: { label: string; text: string }): VNode {
  return (
    <figure class="stack" style="--gap: 2px">
      <figcaption class="small muted">
        <Captured text={label} />
        {text.length > LONG && ` · ${t('item_length', text.length)}`}
      </figcaption>
      <CapturedBlock text={text} label={label} />
    </figure>
  );
}

/** The decoded data, with the views that hold evidence first, and then the rules. */
export function ItemEvidence({ views, findings }: { views: View[]; findings: Finding[] }): VNode {
  // The host is the item's heading already.
  const hostRules = findings.filter((finding) => finding.kind === 'host').map((finding) => finding.rule);
  const marked = views.filter((view) =>
    view.marks.some((mark) => view.decodings.length > 0 || !hostRules.includes(mark.rule)),
  );
  const decoded = views.filter((view) => view.marks.length === 0 && view.decodings.length > 0);
  const shown = (marked.length > 0 ? marked : decoded).slice(0, VIEWS_SHOWN);
  const folded = [...marked, ...decoded].slice(shown.length);
  return (
    <>
      <DecodedViews views={shown} />
      {folded.length > 0 && (
        <details>
          <summary class="small muted">{t.count('item_more_views', folded.length)}</summary>
          <div class="stack">
            <DecodedViews views={folded} />
          </div>
        </details>
      )}
      <FindingList findings={findings} />
    </>
  );
}
