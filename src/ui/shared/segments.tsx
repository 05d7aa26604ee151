import type { VNode } from 'preact';
import { useId } from 'preact/hooks';
import './segments.css';

interface SegmentsProps<Value extends string> {
  label: string;
  value: Value;
  choices: readonly (readonly [value: Value, name: string])[];
  /** Shown, but not to be chosen. */
  locked?: readonly Value[];
  onChange(value: Value): void;
}

/** Radio buttons that look like one control. */
export function Segments<Value extends string>(props: SegmentsProps<Value>): VNode {
  const group = useId();
  return (
    <fieldset class="segments">
      <legend class="visually-hidden">{props.label}</legend>
      {props.choices.map(([value, name]) => (
        <label key={value}>
          <input
            type="radio"
            name={group}
            checked={value === props.value}
            disabled={props.locked?.includes(value)}
            onChange={() => props.onChange(value)}
          />
          {name}
        </label>
      ))}
    </fieldset>
  );
}
