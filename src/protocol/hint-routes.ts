import * as v from 'valibot';
import { OriginSchema } from '../policy/settings/site';
import { returns, route } from './route';

/** Whether the icon hints that this tab shows an unprotected chat. */
export const hasHint = route('ui', 'has-hint', v.object({ tabId: v.number() }), returns<boolean>());

/** For good. */
export const dismissHint = route('ui', 'dismiss-hint', v.object({ origin: OriginSchema }));
