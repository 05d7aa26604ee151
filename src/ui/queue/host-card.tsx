import type { ComponentChildren, VNode } from 'preact';
import { useId } from 'preact/hooks';
import { Badge } from '../shared/badge';
import { Captured } from '../shared/captured';
import { t } from './t';

interface HostCardProps {
  host: string;
  verdict: 'ask' | 'block';
  /** Stands between the host and the verdict. */
  note?: ComponentChildren;
  look?: string;
  children: ComponentChildren;
}

/** The frame of every item and incident. */
export function HostCard({ host, verdict, note, look = 'item', children }: HostCardProps): VNode {
  const headingId = useId();
  return (
    <article class={`stack ${look}`} aria-labelledby={headingId}>
      <div class="item-head">
        <h3 id={headingId}>
          <Captured text={host} />
        </h3>
        {note}
        <Badge tone={verdict === 'ask' ? 'warn' : 'bad'}>{t(`verdict_${verdict}`)}</Badge>
      </div>
      {children}
    </article>
  );
}
