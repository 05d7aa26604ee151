import { useEffect, useState } from 'preact/hooks';
import { createEngine, type RuleEngine } from '../../engine/create-engine';
import { startExtensionRunner } from '../../engine/regex/extension-runner';
import type { PatternRunner } from '../../engine/regex/pattern-runner';
import { RuleError } from '../../engine/rules/rule-error';
import {
  type ManagedPolicy,
  ruleFilesFor,
  USER_RULES_NAME,
  underPolicy,
} from '../../policy/settings/managed';
import { errorText } from '../shared/words';
import { useOptions } from './options-context';

/** Something wrong in a text that is being edited. Line and column count from 1. */
export interface Fault {
  line: number;
  column: number;
  cause: string;
  severity: 'error' | 'warning';
}

export interface Built {
  engine?: RuleEngine;
  /** Why there is no engine. */
  error?: Fault;
  /** That error, or else the parts that the managed policy leaves without effect. */
  faults: Fault[];
}

let runner: Promise<PatternRunner> | undefined;

export function faultOf(error: unknown, file: string, severity: Fault['severity'] = 'error'): Fault {
  return error instanceof RuleError && error.file === file
    ? { line: error.line, column: error.column, cause: error.cause, severity }
    : { line: 1, column: 1, cause: errorText(error), severity };
}

/** An engine of the page's own, so that a draft or a pasted text never touches the one that guards the tabs. */
export function useEngine(rules: string): Built {
  const { effective, policy, stored } = useOptions();
  const [built, setBuilt] = useState<Built>({ faults: [] });
  // Each read of the options brings new objects, but only new content is worth a new engine.
  const inputs = JSON.stringify([policy, effective.terms]);
  const isStored = rules === stored.rules;
  useEffect(() => {
    const [managed, terms]: [ManagedPolicy, string[]] = JSON.parse(inputs);
    let wanted = true;
    const build = async (): Promise<Built> => {
      runner ??= startExtensionRunner((path) => fetch(path));
      const engine = await createEngine(await runner, {
        ruleFiles: ruleFilesFor(rules, managed),
        terms,
        isStored,
      });
      const faults = underPolicy(rules, managed).refused.map(({ error }) =>
        faultOf(error, USER_RULES_NAME, 'warning'),
      );
      return { engine, faults };
    };
    void build()
      .catch((cause): Built => {
        const error = faultOf(cause, USER_RULES_NAME);
        return { error, faults: [error] };
      })
      .then((next) => (wanted ? setBuilt(next) : next.engine?.dispose()));
    return () => {
      wanted = false;
    };
  }, [rules, inputs, isStored]);
  useEffect(() => () => built.engine?.dispose(), [built]);
  return built;
}
