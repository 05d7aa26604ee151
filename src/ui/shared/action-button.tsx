import type { VNode } from 'preact';
import { Button, type ButtonProps } from './button';
import { Failure } from './failure';
import { useAction } from './use-action';

/** A button that asks the background for one thing, and shows beneath itself why that failed. */
export function ActionButton({ action, ...rest }: ButtonProps & { action(): Promise<unknown> }): VNode {
  const { run, busy, error } = useAction();
  return (
    <div>
      {/* Disabling the button while it is busy would take the keyboard's focus away. */}
      <Button {...rest} aria-busy={busy} onClick={() => busy || run(action)} />
      <Failure error={error} />
    </div>
  );
}
