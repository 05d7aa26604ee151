import { NATIONAL_ID_DETECTORS } from '../secrets/national-ids';
import { PERSONAL_DETECTORS } from '../secrets/personal-data';
import { SECRET_VALIDATORS } from '../secrets/validators';
import { findZhipuKeys } from '../secrets/zhipu-key';
import { TOOL_DETECTORS } from '../tools/signal';
import { ADDRESS_DETECTORS } from '../web/address-detectors';
import { PAYLOAD_DETECTORS } from '../web/payload-detectors';

export const VALIDATORS = new Map(Object.entries(SECRET_VALIDATORS));
export const TEXT_DETECTORS = new Map(
  Object.entries({ ...PERSONAL_DETECTORS, ...NATIONAL_ID_DETECTORS, 'zhipu-key': findZhipuKeys }),
);

/** These need the conversation, the terms or a whole set, so the inspection runs them itself. */
export const CONTEXT_DETECTORS = [
  'copied-text',
  'similar-text',
  'personal-facts',
  'personal-note',
  'protected-term',
  'spelling-set',
  'dictated-destination',
  'unnamed-destination',
] as const;
export type ContextDetector = (typeof CONTEXT_DETECTORS)[number];

export const DETECTOR_NAMES: ReadonlySet<string> = new Set([
  ...TEXT_DETECTORS.keys(),
  ...TOOL_DETECTORS,
  ...ADDRESS_DETECTORS.keys(),
  ...PAYLOAD_DETECTORS.keys(),
  ...CONTEXT_DETECTORS,
]);
