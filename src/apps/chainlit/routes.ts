import type { TappedRoute } from '../common/tapped-route';

const chainlitWords = (frame: string): boolean =>
  frame.startsWith('42["stream_token"') && !frame.includes('\x1e');

export const CHAINLIT_ROUTES: readonly TappedRoute[] = [
  { reader: 'chainlit', path: /\/ws\/socket\.io\/?$/, polled: true, wordsOnly: () => chainlitWords },
];
