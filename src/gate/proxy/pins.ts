import { hash } from 'node:crypto';
import { existsSync, readdirSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import * as v from 'valibot';
import { isRecord } from '../json-values';
import { readRecord, type StateDir, writeAtomically } from '../state-dir';

/** Checked but not rebuilt, so that no field of a definition is lost. */
export const DefinitionSchema = v.custom<Definition>(
  (value) => isRecord(value) && typeof value.name === 'string',
);
export type Definition = { name: string } & Record<string, unknown>;

const FileSchema = v.object({
  version: v.literal(1),
  pinned: v.array(DefinitionSchema),
  /** The latest form of each tool that differs from its pin, or has none. */
  held: v.array(DefinitionSchema),
});
type PinFile = v.InferOutput<typeof FileSchema>;

export interface Change {
  /** Stands for this very difference, so that accepting it cannot accept a later one. */
  id: string;
  tool: Definition;
  isNew: boolean;
  differences: Difference[];
}

export interface Difference {
  field: string;
  before?: unknown;
  after?: unknown;
}

/** One server's tool definitions as the person knows them. The file is read anew each time, as proxies share it. */
export class Pins {
  private readonly path: string;

  constructor(
    state: StateDir,
    readonly server: string,
  ) {
    this.path = state.path('pins', `${server}.json`);
  }

  static all(state: StateDir): Pins[] {
    const files = existsSync(state.path('pins')) ? readdirSync(state.path('pins')).sort() : [];
    return files.filter((file) => file.endsWith('.json')).map((file) => new Pins(state, file.slice(0, -5)));
  }

  get exist(): boolean {
    return existsSync(this.path);
  }

  /** Pins a server's whole list on its first use, and does nothing later. */
  pinFirst(tools: Definition[]): void {
    if (!this.exist) this.write({ version: 1, pinned: tools, held: [] });
  }

  /** The changes among `tools`, which are also kept for `sluice gate pins`. */
  compare(tools: Definition[]): Change[] {
    const file = this.read();
    const changes = this.changesIn(tools, file);
    const listed = new Set(tools.map(({ name }) => name));
    const held = [...file.held.filter(({ name }) => !listed.has(name)), ...changes.map(({ tool }) => tool)];
    if (!isDeepStrictEqual(held, file.held)) this.write({ ...file, held });
    return changes;
  }

  summary(): { pinned: number; held: Change[] } {
    const file = this.read();
    return { pinned: file.pinned.length, held: this.changesIn(file.held, file) };
  }

  accept(tool: Definition): void {
    const { pinned, held } = this.read();
    this.write({
      version: 1,
      pinned: [...pinned.filter(({ name }) => name !== tool.name), tool],
      held: held.filter((each) => !isDeepStrictEqual(each, tool)),
    });
  }

  private changesIn(tools: Definition[], { pinned }: PinFile): Change[] {
    const byName = new Map(pinned.map((tool) => [tool.name, tool]));
    return tools.flatMap((tool) => {
      const before = byName.get(tool.name);
      if (isDeepStrictEqual(before, tool)) return [];
      const id = hash('sha256', JSON.stringify([this.server, before, tool])).slice(0, 16);
      return { id, tool, isNew: !before, differences: differencesOf(before ?? {}, tool) };
    });
  }

  private read(): PinFile {
    return readRecord(this.path, FileSchema) ?? { version: 1, pinned: [], held: [] };
  }

  private write(file: PinFile): void {
    writeAtomically(this.path, `${JSON.stringify(file)}\n`);
  }
}

function differencesOf(before: unknown, after: unknown, path: string[] = []): Difference[] {
  if (isDeepStrictEqual(before, after)) return [];
  if (!isRecord(before) || !isRecord(after)) return [{ field: path.join('.'), before, after }];
  const [old, now] = [new Map(Object.entries(before)), new Map(Object.entries(after))];
  return [...new Set([...old.keys(), ...now.keys()])].flatMap((key) =>
    differencesOf(old.get(key), now.get(key), [...path, key]),
  );
}
