import { type Action, useAction } from '../shared/use-action';
import { useOptions } from './options-context';

/** An action whose result or error also goes once the settings have changed. */
export function useAttempt<Result = unknown>(...inputs: unknown[]): Action<Result> {
  return useAction(useOptions().stored, ...inputs);
}
