import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { Button, type ButtonProps } from './button';

/** About the longest gap in a double click. */
const REST_MS = 500;

let pressedAt = Number.NEGATIVE_INFINITY;
const listeners = new Set<() => void>();

/** A button that takes an item off a list. All of them rest after a press, as the next item moves under the pointer. */
export function RemoveButton({ disabled, onPress, ...rest }: ButtonProps & { onPress(): void }): VNode {
  const [, redraw] = useState({});
  useEffect(() => {
    const listener = (): void => redraw({});
    listeners.add(listener);
    return () => listeners.delete(listener);
  }, []);
  const isResting = (): boolean => performance.now() - pressedAt < REST_MS;
  const press = (): void => {
    if (isResting()) return;
    pressedAt = performance.now();
    for (const delay of [0, REST_MS + 10]) {
      setTimeout(() => {
        for (const listener of listeners) listener();
      }, delay);
    }
    onPress();
  };
  return <Button {...rest} disabled={disabled || isResting()} onClick={press} />;
}
