import type { BrowserContext } from 'playwright-core';
import type { DriverPage } from './tab';

export interface DriverOptions {
  executablePath: string;
  profileDir: string;
  /** The profile outlives this run, so the extension has to be installed for good. */
  keepsProfile: boolean;
  extensionDir: string | undefined;
  headless: boolean;
  recordLookups: boolean;
  httpPort: number | undefined;
  httpsPort: number | undefined;
  args: string[];
  prefs: Record<string, unknown>;
}

/** All that differs between the two browsers. */
export interface Driver {
  extensionOrigin: string;
  /** Chromium only. */
  context?: BrowserContext;
  /** Firefox only. */
  privileged?(expression: string): Promise<unknown>;
  newPage(): Promise<DriverPage>;
  pages(): Promise<DriverPage[]>;
  openExtensionPage(url: string): Promise<DriverPage>;
  lookups(): Promise<string[]>;
  stopBackground(): Promise<void>;
  close(): Promise<void>;
}

export const VIEWPORT = { width: 1100, height: 800 };
