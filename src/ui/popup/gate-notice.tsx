import type { VNode } from 'preact';
import { type GateStatus, isGateDown } from '../../protocol/gate-routes';
import { Notice } from '../shared/notice';
import { t } from './t';

export function GateNotice({ state }: { state: GateStatus['state'] }): VNode | null {
  if (!isGateDown(state)) return null;
  const kind = state === 'unreachable' ? 'down' : 'lost';
  return (
    <Notice tone="warn" title={t(`gate_${kind}_title`)}>
      <p>{t(`gate_${kind}_body`)}</p>
    </Notice>
  );
}
