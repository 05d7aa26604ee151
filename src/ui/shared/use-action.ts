import { useState } from 'preact/hooks';
import { errorText } from './words';

export interface Action {
  /** Never rejects: a failure ends up in `error`. */
  run(work: () => Promise<unknown>): Promise<void>;
  busy: boolean;
  error?: string;
}

/** The state of a control that asks the background to do something. */
export function useAction(): Action {
  const [state, setState] = useState<Omit<Action, 'run'>>({ busy: false });
  const run = async (work: () => Promise<unknown>): Promise<void> => {
    setState({ busy: true });
    try {
      await work();
      setState({ busy: false });
    } catch (cause) {
      setState({ busy: false, error: errorText(cause) });
    }
  };
  return { ...state, run };
}
