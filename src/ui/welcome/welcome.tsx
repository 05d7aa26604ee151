import type { VNode } from 'preact';
import browser from 'webextension-polyfill';
import { ActionButton } from '../shared/action-button';
import { Logo } from '../shared/logo';
import { useOverview } from '../shared/use-overview';
import { Problems } from '../status/problems';
import { AddressForm } from './address-form';
import { HostedChats } from './hosted-chats';
import { OpenTabs } from './open-tabs';
import { t } from './t';
import './welcome.css';
import { YourSites } from './your-sites';

export function Welcome(): VNode {
  const state = useOverview();
  const { overview } = state;
  return (
    <main class="welcome">
      <div class="welcome-head">
        <Logo size={48} />
        <h1>{t('welcome_title')}</h1>
      </div>
      <p class="welcome-lead">
        {t('welcome_threat')} {t('welcome_guard')} {t('welcome_quiet')}
      </p>
      <Problems {...state} />
      {overview && (
        <>
          <section class="card stack">
            <h2>{t('welcome_choose')}</h2>
            <p class="muted">{t('welcome_choose_about')}</p>
            <AddressForm />
            <OpenTabs sites={overview.sites} />
            {overview.sites.length === 0 && <p class="small muted">{t('welcome_prediction')}</p>}
          </section>
          <HostedChats overview={overview} />
          <YourSites overview={overview} />
        </>
      )}
      <ActionButton look="quiet" action={() => browser.runtime.openOptionsPage()}>
        {t('welcome_settings')}
      </ActionButton>
    </main>
  );
}
