import type { ComponentChildren, VNode } from 'preact';
import type { HostEffect } from '../../policy/settings/setting-effects';
import { call } from '../../protocol/call';
import { blockDomain } from '../../protocol/options-routes';
import { Button } from '../shared/button';
import { Captured } from '../shared/captured';
import { Failure } from '../shared/failure';
import { useAction } from '../shared/use-action';
import { commaListed } from '../shared/words';
import { domainOf, type Incident } from './incident';
import { reportOf } from './incident-story';
import { t } from './t';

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
  const { run, busy, result, error } = useAction<string>();
  const domain = domainOf(incident.host);
  const block = (): Promise<string> => call(blockDomain, { host: incident.host }).then(blockedSentence);
  const copy = (): Promise<string> =>
    navigator.clipboard.writeText(reportOf(incident)).then(() => t('incident_copied'));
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
      {result && (
        <p class="small" role="status">
          <Captured text={result} />
        </p>
      )}
      <Failure error={error} />
    </>
  );
}
