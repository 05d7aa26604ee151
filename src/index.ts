export type { Finding, Verdict } from './engine/evidence';
export { CHANNELS, type Channel } from './engine/request';
