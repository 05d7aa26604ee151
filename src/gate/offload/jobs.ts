import type { EngineOptions } from '../../engine/engine-api';
import type { AssessJob } from '../judging/assess';
import type { Page } from '../scrape/fetch-page';

/** What a thread needs in order to judge as the main one does. */
export interface ThreadData {
  ruleFiles: NonNullable<EngineOptions['ruleFiles']>;
  stateDir: string;
}

export type Job = { assess: AssessJob } | { page: Page };
