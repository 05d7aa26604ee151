import type { DetectorOptions } from '../detector-api';
import type { FindingKind } from '../evidence';
import type { Channel } from '../request';
import type { Place } from './places';
import type { ExampleCase, RuleEntry } from './rule-schema';

export type Example = string | ExampleCase;

export interface Thresholds {
  ask: number;
  block: number;
}

/** A rule as it stands once every file has been laid over the shipped ones. */
export interface Rule {
  id: string;
  kind: FindingKind;
  reason: string;
  score: number;
  /** What the score comes to. A `note` is below the threshold for asking. */
  action: 'block' | 'ask' | 'allow' | 'note';
  enabled: boolean;
  source: 'shipped' | 'user' | 'overridden';
  /** The last file that defined or changed it. */
  file: string;
  where: readonly Place[];
  channels?: readonly Channel[];
  tools?: readonly string[];
  keywords: readonly string[];
  digits: number;
  symbols: string;
  pattern?: string;
  group?: number;
  entropy?: number;
  except?: RuleEntry['except'];
  validate?: string;
  detector?: string;
  options: DetectorOptions;
  hosts?: readonly string[];
  commands?: readonly string[];
  examples: { match: readonly Example[]; clean: readonly Example[] };
}
