import type { VNode } from 'preact';
import browser from 'webextension-polyfill';
import { listProfiles } from '../../protocol/app-routes';
import { call } from '../../protocol/call';
import { sentenceGap, sentences } from '../../protocol/sentences';
import { protectSite } from '../../protocol/ui-routes';
import { ActionButton } from '../shared/action-button';
import { Failure } from '../shared/failure';
import { Logo } from '../shared/logo';
import { useLive } from '../shared/use-live';
import { useOverview } from '../shared/use-overview';
import { AddressForm } from '../status/address-form';
import { PredictionNotice } from '../status/prediction-notice';
import { Problems } from '../status/problems';
import { RealAddress } from '../status/real-address';
import { HostedChats } from './hosted-chats';
import { OpenTabs } from './open-tabs';
import { PrivateWindows } from './private-windows';
import { t } from './t';
import './welcome.css';
import { YourSites } from './your-sites';

function protect(address: string): Promise<unknown> {
  return call(protectSite, { address });
}

export function Welcome(): VNode {
  const state = useOverview();
  const { overview } = state;
  const { value: profiles = [], error } = useLive(listProfiles, {});
  const hosted = profiles.filter((profile) => profile.origins.length > 0);
  const hostedOrigins = hosted.flatMap((profile) => profile.origins);
  return (
    <main class="welcome">
      <div class="row welcome-head">
        <Logo size={48} />
        <h1>{t('welcome_title')}</h1>
      </div>
      <div class="stack welcome-lead">
        <p>{t('welcome_threat')}</p>
        <p>{sentences(t('welcome_guard'), t('welcome_quiet'))}</p>
      </div>
      <section class="card stack">
        <h2>{t('welcome_effects')}</h2>
        <p>
          <strong>{t('welcome_reads')}</strong>
          {sentenceGap()}
          {t('welcome_reads_about')}
        </p>
        <p>
          <strong>{t('welcome_prediction')}</strong>
          {sentenceGap()}
          {t('welcome_prediction_about')}
        </p>
      </section>
      <Problems {...state} />
      {overview && (
        <>
          <section class="card stack">
            <h2>{t('welcome_choose')}</h2>
            <p class="muted">{t('welcome_choose_about')}</p>
            <AddressForm profiles={hosted} sites={overview.sites} onProtect={protect} />
            {overview.sites.map(({ origin }) => (
              <RealAddress
                key={origin}
                address={origin}
                profiles={hosted}
                sites={overview.sites}
                onAdd={protect}
              />
            ))}
            <OpenTabs sites={overview.sites} />
          </section>
          <YourSites
            sites={overview.sites.filter((site) => !hostedOrigins.includes(site.origin))}
            managed={overview.restrictions.sites}
          />
          <HostedChats overview={overview} profiles={hosted} />
          <Failure error={error} />
          <PrivateWindows />
          <PredictionNotice overview={overview} />
        </>
      )}
      <ActionButton look="quiet" action={() => browser.runtime.openOptionsPage()}>
        {t('welcome_settings')}
      </ActionButton>
    </main>
  );
}
