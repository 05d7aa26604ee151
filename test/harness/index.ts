export type { BrowserKind } from '../../src/node/browsers/find-browser';
export { until } from '../../src/node/browsers/until';
export { BROWSERS, type LaunchOptions, launch, type TestBrowser } from './browser';
export { IMAGE, IMAGE_WIDTH } from './image';
export { type Route, type Routes, redirect } from './routes';
export { type Hit, type Sink, startSink } from './sink';
export { type Site, startSite } from './site';
export { urlOf } from './sluice';
export type { Tab } from './tab';
