import browser from 'webextension-polyfill';
import {
  beginLogExport,
  clearActivity,
  continueLogExport,
  findActivity,
  getDigest,
  getLogInfo,
  getRecords,
  setRetention,
  summariseActivity,
} from '../../protocol/options-routes';
import { readLog, readRecords } from '../activity/activity-database';
import { ActivitySearch } from '../activity/activity-search';
import { beginExport, continueExport, signingFingerprint } from '../activity/signed-export';
import type { Services } from '../create-services';

const PRUNE_ALARM = 'prune-activity';
const PRUNE_EVERY_MINUTES = 6 * 60;

export function registerActivityRoutes({ router, activity, announce }: Services): void {
  const search = new ActivitySearch(activity);
  activity.written.add(announce);

  router.on(getLogInfo, async () => {
    await activity.flush();
    const database = await activity.database();
    const { after, head, retention, hits } = (await readLog(database, 0, 0)).state;
    return {
      records: head.seq - after.seq,
      retention,
      hits,
      fingerprint: await signingFingerprint(database),
    };
  });
  router.on(setRetention, (retention) => activity.setRetention(retention));
  router.on(clearActivity, () => activity.clear());
  router.on(findActivity, (filter) => search.find(filter));
  router.on(summariseActivity, (filter) => search.summarise(filter));
  router.on(getDigest, ({ hours }) => search.digest(hours));
  router.on(getRecords, async ({ seqs }) => readRecords(await activity.database(), seqs));
  router.on(beginLogExport, async () => {
    await activity.flush();
    return beginExport(await activity.database());
  });
  router.on(continueLogExport, async ({ from, to }) => continueExport(await activity.database(), from, to));

  // Each write prunes too, but records must also expire when nothing is being written.
  browser.alarms.onAlarm.addListener(({ name }) => {
    if (name === PRUNE_ALARM) activity.prune().catch(console.error);
  });
  void browser.alarms.get(PRUNE_ALARM).then((alarm) => {
    if (!alarm)
      browser.alarms.create(PRUNE_ALARM, { delayInMinutes: 1, periodInMinutes: PRUNE_EVERY_MINUTES });
  });
}
