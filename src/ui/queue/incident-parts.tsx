import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Mention } from '../../policy/conversation/mentions';
import type { HostEffect } from '../../policy/settings/setting-effects';
import { call } from '../../protocol/call';
import { blockDomain } from '../../protocol/options-routes';
import { translated } from '../../protocol/phrases';
import { Button } from '../shared/button';
import { Captured, CapturedBlock } from '../shared/captured';
import { Failure } from '../shared/failure';
import { useAction } from '../shared/use-action';
import { commaListed } from '../shared/words';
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

function blockedSentence({ host, verdict, ownSites }: HostEffect): string {
  if (verdict !== 'block') return t('incident_domain_not_blocked', host);
  return ownSites.length > 0
    ? t('blocked_but_own_site', host, commaListed(ownSites))
    : t('incident_domain_blocked', host);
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
    setDone(blockedSentence(await call(blockDomain, { host: incident.host })));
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
