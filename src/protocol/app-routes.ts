import * as v from 'valibot';
import { type Profile, READERS } from '../policy/profile';
import { returns, route } from './route';

/** The person's profiles, then the shipped ones. */
export const listProfiles = route('ui', 'list-profiles', v.object({}), returns<Profile[]>());

/** Asks which app the sender's page is. `reader` names the stream format that its traffic looks like. */
export const recognisePage = route(
  'content',
  'recognise-page',
  v.object({ reader: v.optional(v.picklist(READERS)) }),
  returns<Profile | null>(),
);
