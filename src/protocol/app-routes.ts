import * as v from 'valibot';
import { type Profile, READERS } from '../policy/settings/profile';
import { DECLARED_KINDS, ToolNameSchema } from '../policy/settings/site';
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

/** Says what one of a site's tools is. A `kind` of null takes that back. */
export const declareTool = route(
  'ui',
  'declare-tool',
  v.object({ origin: v.string(), tool: ToolNameSchema, kind: v.nullable(v.picklist(DECLARED_KINDS)) }),
);
