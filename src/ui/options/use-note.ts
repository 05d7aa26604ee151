import { useRef, useState } from 'preact/hooks';
import type { Action } from '../shared/use-action';
import { errorText } from '../shared/words';
import { useOptions } from './options-context';

/**
 * A message about what has just been done. It goes once the settings or one of the `inputs` differ from what they
 * were when it appeared, since it may no longer be true.
 */
export function useNote<Note>(...inputs: unknown[]): [Note | undefined, (note: Note | undefined) => void] {
  const facts = [useOptions().stored, ...inputs];
  const [said, setSaid] = useState<{ note?: Note }>({});
  const shown = useRef({ said, facts, isCurrent: true });
  if (shown.current.said !== said) shown.current = { said, facts, isCurrent: true };
  shown.current.isCurrent &&= facts.every((fact, index) => fact === shown.current.facts[index]);
  return [shown.current.isCurrent ? said.note : undefined, (note) => setSaid({ note })];
}

/** The state of a control, whose error lasts as a note does. */
export function useAttempt(...inputs: unknown[]): Action {
  const [busy, setBusy] = useState(false);
  const [error, setError] = useNote<string>(...inputs);
  const run = async (work: () => Promise<unknown>): Promise<void> => {
    setBusy(true);
    setError(undefined);
    try {
      await work();
    } catch (cause) {
      setError(errorText(cause));
    }
    setBusy(false);
  };
  return { run, busy, error };
}
