const svg = (width: number, height: number, content: string): string =>
  `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}">${content}</svg>`;

const SKIES: Record<string, { top: string; low: string; far: string; near: string; sun: [number, number] }> =
  {
    dawn: { top: '#8fb3e8', low: '#ffd9b0', far: '#8a86b8', near: '#4f527f', sun: [40, 62] },
    noon: { top: '#3f97e8', low: '#cfeaff', far: '#6f9fb5', near: '#356b62', sun: [92, 24] },
    dusk: { top: '#3b2f6b', low: '#f58b5c', far: '#6b3f6b', near: '#2a2142', sun: [140, 60] },
  };

export function ridge(time: string): string | undefined {
  const sky = Object.hasOwn(SKIES, time) ? SKIES[time] : undefined;
  return (
    sky &&
    svg(
      176,
      120,
      `<linearGradient id="s" x2="0" y2="1"><stop stop-color="${sky.top}"/><stop offset=".75" stop-color="${sky.low}"/></linearGradient>
      <path d="M0 0h176v120H0z" fill="url(#s)"/><circle cx="${sky.sun[0]}" cy="${sky.sun[1]}" r="11" fill="#fff6dc"/>
      <path d="M0 88l30-20 18 10 34-34 30 30 16-8 48 26v28H0z" fill="${sky.far}"/>
      <path d="M0 104l42-18 36 14 44-20 54 24v16H0z" fill="${sky.near}"/>`,
    )
  );
}

const BARS = [26, 38, 52, 66, 82].map(
  (height, index) =>
    `<rect x="${22 + index * 42}" y="${100 - height}" width="28" height="${height}" rx="4" fill="#4c7fe0" opacity="${0.5 + index / 8}"/>`,
);

export const CHART = svg(240, 116, `<rect width="240" height="116" fill="#eaf0fb"/>${BARS.join('')}`);

export const ICON = svg(20, 20, '<circle cx="10" cy="10" r="6" fill="#4c7fe0"/>');
