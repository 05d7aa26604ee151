import type { Channel } from '../engine/request';
import { originOf } from '../policy/address';
import type { FrameConfig } from '../protocol/frame-messages';
import { isGuarded } from '../protocol/guarded';

/** What this frame knows about the site that it belongs to. */
export class Frame {
  config?: FrameConfig;
  private readonly listeners: ((config: FrameConfig) => void)[] = [];
  readonly configured = new Promise<unknown>((resolve) => this.onConfig(resolve));

  /** False only once the background has said so. */
  get isProtected(): boolean {
    return !this.config || this.config.site !== undefined;
  }

  isGuarded(url: string, channel: Channel): boolean {
    return isGuarded(this.config, url, channel);
  }

  /** Whether going to this URL needs a verdict. No floor sees one that hands data to another program, as `mailto:` does. */
  isWayOut(url: string, channel: Channel): boolean {
    const opensOtherProgram = !/^(https?|blob|data|about|javascript):/.test(url);
    return originOf(url) ? this.isGuarded(url, channel) : this.isProtected && opensOtherProgram;
  }

  onConfig(listener: (config: FrameConfig) => void): void {
    this.listeners.push(listener);
  }

  configure(config: FrameConfig): void {
    this.config = config;
    for (const listener of this.listeners) listener(config);
  }
}
