import { translator } from '../shared/i18n';
import type activity from './activity/messages.json';
import type check from './check/messages.json';
import type gate from './gate/messages.json';
import type page from './messages.json';
import type profiles from './profiles/messages.json';
import type rules from './rules/messages.json';
import type settings from './settings/messages.json';
import type sites from './sites/messages.json';

export const t = translator<
  typeof page &
    typeof sites &
    typeof rules &
    typeof check &
    typeof activity &
    typeof profiles &
    typeof gate &
    typeof settings
>();
