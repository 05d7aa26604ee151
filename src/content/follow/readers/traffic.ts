import type { ReaderName } from '../../../policy/profile';
import type { TapPart } from '../../../protocol/tap-message';
import { tappedRoute } from '../../../protocol/tapped-routes';
import { DeerFlowReader } from './deerflow';
import { DshReader } from './dsh';
import { KhojReader } from './khoj';
import type { Connection, Emit, StreamReader } from './stream-reader';

const READERS: Record<ReaderName, new (emit: Emit) => StreamReader> = {
  deerflow: DeerFlowReader,
  khoj: KhojReader,
  dsh: DshReader,
};

/** Sorts the page's copied traffic into one reader's connections. */
export class Traffic {
  readonly reader: StreamReader;
  private readonly connections = new Map<number, Connection>();

  constructor(
    readonly name: ReaderName,
    emit: Emit,
  ) {
    this.reader = new READERS[name](emit);
  }

  read(part: TapPart): void {
    if (part.type === 'stored') {
      this.reader.stored?.(part.key, part.value);
    } else if (part.type === 'open') {
      if (tappedRoute(part.path)?.reader !== this.name) return;
      const connection = this.reader.connect(part.id, part.path, part.body);
      if (connection) this.connections.set(part.id, connection);
    } else if (part.type === 'end') {
      const connection = this.connections.get(part.id);
      this.connections.delete(part.id);
      connection?.end?.();
    } else {
      this.connections.get(part.id)?.[part.type]?.(part.text);
    }
  }
}
