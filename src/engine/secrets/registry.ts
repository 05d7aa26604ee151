import type { Registry } from '../detector-api';
import { NATIONAL_ID_DETECTORS } from './national-ids';
import { PERSONAL_DETECTORS } from './personal-data';
import { SAMPLES } from './samples';
import { SECRET_VALIDATORS } from './validators';
import { findZhipuKeys } from './zhipu-key';

export const SECRET_REGISTRY: Registry = {
  validators: SECRET_VALIDATORS,
  textDetectors: { ...PERSONAL_DETECTORS, ...NATIONAL_ID_DETECTORS, 'zhipu-key': findZhipuKeys },
  samples: SAMPLES,
};
