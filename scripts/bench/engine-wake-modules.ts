// What a wake loads of the engine, as one chunk, since the background is one file too.
export { checkedAs, openSnapshot, sealSnapshot } from '../../src/background/settings/rule-snapshot';
export { createEngine } from '../../src/engine/create-engine';
export { nodeRunner } from '../../src/library/load-engine';
