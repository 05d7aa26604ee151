import { type Change, Pins } from '../../gate/proxy/pins';
import type { StateDir } from '../../gate/state-dir';
import { visibleJson } from '../../library/visible';

/** Accepts the changes with these ids, and gives the text that lists what is pinned and held after that. */
export function showPins(state: StateDir, accept: readonly string[]): string {
  const servers = Pins.all(state);
  const held = servers.flatMap((pins) => pins.summary().held.map((change) => ({ pins, change })));
  const missing = accept.find((id) => !held.some(({ change }) => change.id === id));
  if (missing !== undefined) throw new Error(`no held tool has the id ${missing}; it may have changed again`);
  for (const { pins, change } of held) if (accept.includes(change.id)) pins.accept(change.tool);

  const lines = servers.flatMap((pins) => {
    const summary = pins.summary();
    return [
      `${pins.server}: ${summary.pinned} pinned, ${summary.held.length} held`,
      ...summary.held.flatMap(describe),
    ];
  });
  return lines.length > 0 ? lines.join('\n') : 'No MCP server has been used through the proxy yet.';
}

function describe({ id, tool, isNew, differences }: Change): string[] {
  const side = (sign: string, value: unknown): string[] =>
    value === undefined ? [] : [`      ${sign} ${visibleJson(value)}`];
  return [
    `  ${visibleJson(tool.name)} ${isNew ? 'is new' : 'has changed'}. To accept it, add --accept ${id}`,
    ...differences.flatMap(({ field, before, after }) => [
      `    ${visibleJson(field).slice(1, -1)}`,
      ...side('-', before),
      ...side('+', after),
    ]),
  ];
}
