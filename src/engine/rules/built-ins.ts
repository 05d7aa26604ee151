import type { Registry } from '../detector-api';
import { SECRET_REGISTRY } from '../secrets/registry';
import { TOOL_REGISTRY } from '../tools/registry';
import { ADDRESS_DETECTORS } from '../web/address-detectors';
import { PAYLOAD_DETECTORS } from '../web/payload-detectors';

function gather<T>(part: (registry: Registry) => Readonly<Record<string, T>> | undefined): Map<string, T> {
  return new Map(
    [SECRET_REGISTRY, TOOL_REGISTRY].flatMap((registry) => Object.entries(part(registry) ?? {})),
  );
}

export const VALIDATORS = gather((registry) => registry.validators);
export const TEXT_DETECTORS = gather((registry) => registry.textDetectors);
export const TOOL_DETECTORS = gather((registry) => registry.toolDetectors);
export const SAMPLES = gather((registry) => registry.samples);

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
  ...TOOL_DETECTORS.keys(),
  ...ADDRESS_DETECTORS.keys(),
  ...PAYLOAD_DETECTORS.keys(),
  ...CONTEXT_DETECTORS,
]);
