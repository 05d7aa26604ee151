import { translator } from '../shared/i18n';
import type messages from './messages.json';

export const t = translator<typeof messages>();
