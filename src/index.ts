export type { EngineOptions as SluiceOptions, RuleFile } from './engine/engine-api';
export type { Finding, Verdict } from './engine/evidence';
export { CHANNELS, type Channel } from './engine/request';
export { RuleError } from './engine/rules/rule-error';
export { type Case, createSluice, type ScanOptions, type ScanResult, type Sluice } from './library/library';
export type { Result } from './library/result';
export type { Mode } from './policy/verdict/mode';
