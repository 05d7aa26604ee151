import browser from 'webextension-polyfill';
import type { Overview } from '../../protocol/overview';
import type { Effective } from './settings-store';

/** Preconnects, DNS prefetches and speculation rules pass under every floor. The setting is browser-wide. */
export async function applyPrediction({ sites, keepPrediction }: Effective): Promise<void> {
  const setting = browser.privacy.network.networkPredictionEnabled;
  const ours = (await setting.get({})).levelOfControl === 'controlled_by_this_extension';
  const wanted = sites.length > 0 && !keepPrediction;
  if (wanted && !ours) await setting.set({ value: false });
  if (!wanted && ours) await setting.clear({});
}

export async function predictionState({ sites, keepPrediction }: Effective): Promise<Overview['prediction']> {
  if (keepPrediction) return 'kept';
  if (sites.length === 0) return 'untouched';
  const { value } = await browser.privacy.network.networkPredictionEnabled.get({});
  return value ? 'controlled' : 'off';
}
