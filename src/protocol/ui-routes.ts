import * as v from 'valibot';
import { ANSWERS } from '../policy/approvals/answers';
import { DependencySchema, type Site } from '../policy/settings/site';
import { MODES } from '../policy/verdict/mode';
import type { Overview, SelfTest, Survey } from './overview';
import { returns, route } from './route';

const tabId = v.pipe(v.number(), v.integer());

export const getOverview = route(
  'ui',
  'get-overview',
  v.object({ tabId: v.optional(tabId) }),
  returns<Overview>(),
);

export const surveyTab = route('ui', 'survey-tab', v.object({ tabId }), returns<Survey>());

/** Replies once the floor is in force. `address` may be written as people type it. */
export const protectSite = route(
  'ui',
  'protect-site',
  v.object({
    address: v.string(),
    mode: v.optional(v.picklist(MODES), 'standard'),
    profile: v.optional(v.string()),
    dependencies: v.optional(v.array(DependencySchema), []),
  }),
  returns<Site>(),
);

export const unprotectSite = route('ui', 'unprotect-site', v.object({ origin: v.string() }));

/** Changes the fields that are given. A `profile` of null removes it. */
export const updateSite = route(
  'ui',
  'update-site',
  v.object({
    origin: v.string(),
    mode: v.optional(v.picklist(MODES)),
    profile: v.optional(v.nullable(v.string())),
    dependencies: v.optional(v.array(DependencySchema)),
    allowWebRtc: v.optional(v.boolean()),
  }),
);

/** Refused whole if any item has changed or gone, or if the answer does not fit an item's verdict. */
export const answerItems = route(
  'ui',
  'answer',
  v.object({ ids: v.pipe(v.array(v.string()), v.minLength(1)), answer: v.picklist(ANSWERS) }),
);

/** The approval window has nothing left to show. The background closes it, unless something has just come. */
export const closeApproval = route('ui', 'close-approval', v.object({}), returns<number | null>());

export const undoAnswer = route('ui', 'undo', v.object({ undoId: v.string() }));

export const allowStoppedHost = route('ui', 'allow-stopped-host', v.object({ tabId, host: v.string() }));

/** Zero minutes ends the pause. */
export const pause = route(
  'ui',
  'pause',
  v.object({ minutes: v.pipe(v.number(), v.minValue(0), v.maxValue(60)) }),
);

export const setLockdown = route('ui', 'lockdown', v.object({ on: v.boolean() }));

export const keepPrediction = route('ui', 'keep-prediction', v.object({ keep: v.boolean() }));

export const dismissModeNotice = route('ui', 'dismiss-mode-notice', v.object({}));

export const runSelfTest = route('ui', 'self-test', v.object({ tabId }), returns<SelfTest>());

export const stopRun = route('ui', 'stop-run', v.object({ alertId: v.string() }));

/** By id, so that an alert which has come since the person looked stays. */
export const dismissAlerts = route('ui', 'dismiss-alerts', v.object({ alertIds: v.array(v.string()) }));
