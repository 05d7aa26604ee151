import { isDeepStrictEqual } from 'node:util';
import { isRecord } from '../../gate/json-values';
import { Pins, type Review } from '../../gate/proxy/pins';
import type { StateDir } from '../../gate/state/state-dir';
import { visibleJson } from '../../library/visible';

/** Accepts the reviews with these ids, and gives the text that lists what is pinned and held after that. */
export function showPins(state: StateDir, accept: readonly string[]): string {
  const servers = Pins.all(state);
  const open = servers.flatMap((pins) => pins.reviews().map((review) => ({ pins, review })));
  const missing = accept.find((id) => !open.some(({ review }) => review.id === id));
  if (missing !== undefined) throw new Error(`no held tool has the id ${missing}; it may have changed again`);
  for (const { pins, review } of open) if (accept.includes(review.id)) pins.accept(review);

  const lines = servers.flatMap((pins) => {
    const { pinned, held, unasked } = pins.read();
    return [
      `${pins.server}: ${pinned.length} pinned, ${held.length} held`,
      ...(unasked.length > 0 ? [`  Accepted to run unasked: ${unasked.map(visibleJson).join(', ')}`] : []),
      ...pins.reviews().flatMap(describe),
    ];
  });
  return lines.length > 0 ? lines.join('\n') : 'No MCP server has been used through the proxy yet.';
}

function describe({ id, isFirst, tools }: Review): string[] {
  const lines = tools.flatMap(({ before, after, unasked }) => {
    const name = visibleJson(after.name);
    const outlook = unasked ? 'will run unasked' : 'will ask';
    const news = `${before ? 'has changed' : 'is new'}, and ${outlook}. To accept it, add --accept ${id}`;
    return [`  ${name} ${isFirst ? outlook : news}`, ...differences(before ?? { name: after.name }, after)];
  });
  return isFirst ? [...lines, `  That is the server's first list. To accept it, add --accept ${id}`] : lines;
}

function differences(before: unknown, after: unknown, path: string[] = []): string[] {
  if (isDeepStrictEqual(before, after)) return [];
  if (!isRecord(before) || !isRecord(after)) {
    const side = (sign: string, value: unknown): string[] =>
      value === undefined ? [] : [`      ${sign} ${visibleJson(value)}`];
    return [`    ${visibleJson(path.join('.')).slice(1, -1)}`, ...side('-', before), ...side('+', after)];
  }
  const [old, now] = [new Map(Object.entries(before)), new Map(Object.entries(after))];
  return [...new Set([...old.keys(), ...now.keys()])].flatMap((key) =>
    differences(old.get(key), now.get(key), [...path, key]),
  );
}
