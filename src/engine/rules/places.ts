/** Places whose data is decoded before rules see it. A rule without `where` looks in all of them. */
export const DATA_PLACES = [
  'host',
  'userinfo',
  'path',
  'query',
  'fragment',
  'header',
  'body',
  'argument',
] as const;
export type DataPlace = (typeof DATA_PLACES)[number];

/** Places that a rule sees whole and as written: the URL, a tool's command, a tool's name. */
export const WHOLE_PLACES = ['url', 'command', 'tool'] as const;
export type Place = DataPlace | (typeof WHOLE_PLACES)[number];
