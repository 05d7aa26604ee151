import type { VNode } from 'preact';
import browser from 'webextension-polyfill';
import { sentenceGap, sentences } from '../../protocol/sentences';
import { ActionButton } from '../shared/action-button';
import { Logo } from '../shared/logo';
import { useOverview } from '../shared/use-overview';
import { PredictionNotice } from '../status/prediction-notice';
import { Problems } from '../status/problems';
import { AddressForm } from './address-form';
import { HostedChats } from './hosted-chats';
import { OpenTabs } from './open-tabs';
import { PrivateWindows } from './private-windows';
import { t } from './t';
import { useHostedProfiles } from './use-hosted-profiles';
import './welcome.css';
import { YourSites } from './your-sites';

export function Welcome(): VNode {
  const state = useOverview();
  const { overview } = state;
  const hosted = useHostedProfiles();
  const hostedOrigins = hosted.profiles.flatMap((profile) => profile.origins);
  return (
    <main class="welcome">
      <div class="welcome-head">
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
            <AddressForm profiles={hosted.profiles} sites={overview.sites} />
            <OpenTabs sites={overview.sites} />
          </section>
          <YourSites
            sites={overview.sites.filter((site) => !hostedOrigins.includes(site.origin))}
            managed={overview.restrictions.sites}
          />
          <HostedChats overview={overview} {...hosted} />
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
