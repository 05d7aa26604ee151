import { describe, expect, it } from 'vitest';
import { runExamples } from '../../../src/engine/rules/run-examples';
import { loadEngine } from '../../../src/library/load-engine';

const engine = await loadEngine();

describe('shipped rules', () => {
  it.each(engine.rules.map((rule) => [rule.id, rule]))('%s judges its own examples rightly', (_id, rule) => {
    expect(rule.examples.match.length).toBeGreaterThan(0);
    expect(rule.examples.clean.length).toBeGreaterThan(0);
    expect(runExamples(engine, rule).filter((result) => !result.passed)).toEqual([]);
  });
});
