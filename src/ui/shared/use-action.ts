import { useRef, useState } from 'preact/hooks';
import { errorText } from './words';

interface ActionState<Result> {
  busy: boolean;
  result?: Result;
  error?: string;
}

export interface Action<Result = unknown> extends ActionState<Result> {
  /** Never rejects: a failure ends up in `error`. */
  run(work: () => Promise<Result | undefined>): Promise<void>;
}

/**
 * The state of a control that asks the background to do something. Its result or error goes once one of the
 * `facts` differs from what it was when that appeared, since it may no longer be true.
 */
export function useAction<Result = unknown>(...facts: unknown[]): Action<Result> {
  const [state, setState] = useState<ActionState<Result>>({ busy: false });
  const shown = useRef({ state, facts, isCurrent: true });
  if (shown.current.state !== state) shown.current = { state, facts, isCurrent: true };
  shown.current.isCurrent &&= facts.every((fact, index) => fact === shown.current.facts[index]);
  const run: Action<Result>['run'] = async (work) => {
    setState({ busy: true });
    try {
      setState({ busy: false, result: await work() });
    } catch (cause) {
      setState({ busy: false, error: errorText(cause) });
    }
  };
  return shown.current.isCurrent ? { ...state, run } : { busy: state.busy, run };
}
