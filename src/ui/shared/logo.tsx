import type { VNode } from 'preact';
import icon from './icon.svg';

export function Logo({ size }: { size: number }): VNode {
  return <img src={icon} width={size} height={size} alt="" />;
}
