export { chromiumExtensionId } from '../../src/demo/browsers/chromium-extension-id';
export type { BrowserKind } from '../../src/demo/browsers/find-browser';
export { until } from '../../src/demo/browsers/until';
export {
  BROWSERS,
  BROWSERS_IF_FULL,
  FULL,
  launch,
  runsSharedCode,
  type TestBrowser,
} from './browser';
export { confirmationIn, confirmLink, DEAF_MS } from './confirmation';
export { FONT } from './font';
export { IMAGE, IMAGE_WIDTH } from './image';
export { imageLoads } from './image-loads';
export { type Reply, type Route, type Routes, redirect } from './routes';
export { type Sink, startSink } from './sink';
export { type Site, startSite } from './site';
export { urlOf } from './sluice';
export { noticeText, placeholders } from './stand-ins';
export type { Tab } from './tab';
