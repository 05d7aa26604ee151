import { isDeepStrictEqual } from 'node:util';
import * as v from 'valibot';
import { type Definition, DefinitionSchema, type Pins } from './pins';

const MAX_PAGES = 100;

const PageSchema = v.object({ tools: v.array(DefinitionSchema), nextCursor: v.nullish(v.string()) });

export interface ToolListParts {
  pins: Pins;
  /** Asks the server for a page of its tools. */
  fetchPage: (cursor: string | undefined) => Promise<unknown>;
  /** A tool that was kept from the client has been accepted. */
  onChange: () => void;
  report: (line: string) => void;
}

/** Keeps a server's tools from the client until the person has accepted them as they are. */
export class ToolList {
  /** The server's present definitions, by name. */
  private current = new Map<string, Definition>();
  /** Those of them that the client has not been given. */
  private withheld: Definition[] = [];
  private whole?: Promise<void>;

  constructor(private readonly parts: ToolListParts) {
    parts.pins.watch(() => this.noticeAcceptance());
  }

  /** The server has said that its tools changed. */
  invalidate(): void {
    this.whole = undefined;
  }

  /** The tools of a listing that the client may see. `isWhole` if the listing has no other pages. */
  async filter(listed: unknown[], isWhole: boolean): Promise<Definition[]> {
    const tools = listed.filter((tool) => v.is(DefinitionSchema, tool));
    if (isWhole) {
      this.take(tools);
      this.whole = Promise.resolve();
    } else {
      // A review is of the whole list, not of the pages that a client happens to read.
      await this.loadWhole();
      this.take([...this.current.values(), ...tools]);
    }
    return tools.filter(this.parts.pins.read().isPinned);
  }

  async stateOf(name: string): Promise<'held' | 'asks' | 'unasked'> {
    // A client may call from a list that it kept from an earlier session.
    await this.loadWhole();
    const { isPinned, unasked, pinned } = this.parts.pins.read();
    const tool = this.current.get(name);
    // A server may answer to a name that it does not list.
    if (!tool) return pinned.length > 0 ? 'asks' : 'held';
    if (isPinned(tool)) return unasked.includes(name) ? 'unasked' : 'asks';
    // Its review may be gone: the person can delete the pins, and another client can be given another list.
    this.take([...this.current.values()]);
    return 'held';
  }

  definitionOf(name: string): Definition | undefined {
    return this.current.get(name);
  }

  private loadWhole(): Promise<void> {
    this.whole ??= this.fetchAll().catch((error) => {
      this.whole = undefined;
      throw error;
    });
    return this.whole;
  }

  private async fetchAll(): Promise<void> {
    const pages: Definition[][] = [];
    let cursor: string | undefined;
    do {
      if (pages.length === MAX_PAGES)
        throw new Error(`the server's list of tools has more than ${MAX_PAGES} pages`);
      const page = v.safeParse(PageSchema, await this.parts.fetchPage(cursor));
      if (!page.success) throw new Error("the server's list of tools is malformed");
      pages.push(page.output.tools);
      cursor = page.output.nextCursor ?? undefined;
    } while (cursor);
    this.take(pages.flat());
  }

  private take(tools: Definition[]): void {
    const { pins, report } = this.parts;
    this.noticeAcceptance();
    this.current = new Map(tools.map((tool) => [tool.name, tool]));
    const held = pins.hold([...this.current.values()]);
    if (held.length > 0 && !isDeepStrictEqual(held, this.withheld)) {
      report(
        `Of the tools of "${pins.server}", ${held.length} wait to be accepted, in the popup or with "sluice gate pins".`,
      );
    }
    this.withheld = held;
  }

  private noticeAcceptance(): void {
    const before = this.withheld.length;
    if (before === 0) return;
    try {
      const { isPinned } = this.parts.pins.read();
      this.withheld = this.withheld.filter((tool) => !isPinned(tool));
      if (this.withheld.length !== before) this.parts.onChange();
    } catch (error) {
      this.parts.report((error as Error).message);
    }
  }
}
