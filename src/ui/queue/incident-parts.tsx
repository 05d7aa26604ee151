import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Mention } from '../../policy/conversation/mentions';
import { call } from '../../protocol/call';
import { blockDomain } from '../../protocol/options-routes';
import { translated } from '../../protocol/phrases';
import { Button } from '../shared/button';
import { Captured, CapturedBlock } from '../shared/captured';
import { Failure } from '../shared/failure';
import { useAction } from '../shared/use-action';
import { domainOf, type Incident } from './incident';
import { reportOf } from './incident-story';
import { t } from './t';

/** The words that named the destination, as text. */
export function Passage({ mention: { source, passage } }: { mention: Mention }): VNode {
  const label = t('incident_passage', translated('origin', source));
  return (
    <figure class="stack decoded passage" style="--gap: 2px">
      <figcaption class="small muted">
        <Captured text={label} />
      </figcaption>
      <CapturedBlock text={passage} label={label} />
    </figure>
  );
}

interface ActionsProps {
  incident: Incident;
  /** A rule would be a record of a private window. */
  incognito?: boolean;
  children: ComponentChildren;
}

export function IncidentActions({ incident, incognito, children }: ActionsProps): VNode {
  const { run, busy, error } = useAction();
  const [done, setDone] = useState<string>();
  const domain = domainOf(incident.host);
  const block = async (): Promise<void> => {
    const { host, verdict } = await call(blockDomain, { host: incident.host });
    setDone(t(verdict === 'block' ? 'incident_domain_blocked' : 'incident_domain_not_blocked', host));
  };
  const copy = async (): Promise<void> => {
    await navigator.clipboard.writeText(reportOf(incident));
    setDone(t('incident_copied'));
  };
  const canBlock =
    !incognito && domain.includes('.') && domain !== domainOf(incident.site.replace(/^\w+:\/\//, ''));
  return (
    <>
      <div class="row">
        {canBlock && (
          <Button title={domain} aria-busy={busy} onClick={() => run(block)}>
            {t('incident_block_domain')}
          </Button>
        )}
        <Button onClick={() => run(copy)}>{t('incident_copy')}</Button>
        {children}
      </div>
      {done && (
        <p class="small" role="status">
          <Captured text={done} />
        </p>
      )}
      <Failure error={error} />
    </>
  );
}
