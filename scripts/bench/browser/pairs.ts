export interface Comparison {
  /** Medians, in milliseconds. */
  plain: number;
  sluice: number;
  /** The median of the ratios within each pair, and their quartiles. */
  ratio: number;
  quartiles: [number, number];
  pairs: number;
}

export type Side = 'plain' | 'sluice';

function quantile(values: number[], share: number): number {
  const sorted = values.toSorted((a, b) => a - b);
  const at = (sorted.length - 1) * share;
  const [below = 0, above = below] = sorted.slice(Math.floor(at));
  return below + (above - below) * (at % 1);
}

/** Measures the two sides back to back, taking turns to go first, so that a drifting machine affects both alike. */
export async function comparePairs(
  { pairs, warmUp }: { pairs: number; warmUp: number },
  measure: (side: Side, round: number) => Promise<number>,
): Promise<Comparison> {
  const times: Record<Side, number[]> = { plain: [], sluice: [] };
  for (let round = 0; round < warmUp + pairs; round++) {
    const order: Side[] = round % 2 === 0 ? ['plain', 'sluice'] : ['sluice', 'plain'];
    for (const side of order) {
      const time = await measure(side, round);
      if (round >= warmUp) times[side].push(time);
    }
  }
  const ratios = times.sluice.map((time, index) => time / (times.plain[index] as number));
  return {
    plain: quantile(times.plain, 0.5),
    sluice: quantile(times.sluice, 0.5),
    ratio: quantile(ratios, 0.5),
    quartiles: [quantile(ratios, 0.25), quantile(ratios, 0.75)],
    pairs,
  };
}
