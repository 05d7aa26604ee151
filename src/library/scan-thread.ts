import { findUrls } from '../policy/document/find-urls';
import { serveLane } from './lane';

serveLane(async (job: Parameters<typeof findUrls>) => findUrls(...job));
