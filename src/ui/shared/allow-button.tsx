import type { VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { guardButton } from './allow-guard';
import { Button, type ButtonProps } from './button';

type AllowButtonProps = ButtonProps & {
  /** Names exactly what the button would allow. When it changes, the wait starts again. */
  subject: string;
};

/** A button that lets data out. It is disabled until the person has had time to see what it would allow. */
export function AllowButton({ subject, disabled, ...rest }: AllowButtonProps): VNode {
  const button = useRef<HTMLButtonElement>(null);
  const [readyFor, setReadyFor] = useState<string>();
  useLayoutEffect(() => {
    if (!button.current) return undefined;
    return guardButton(button.current, (ready) => setReadyFor(ready ? subject : undefined));
  }, [subject]);
  return <Button {...rest} ref={button} disabled={disabled || readyFor !== subject} />;
}
