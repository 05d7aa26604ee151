import type { Guard } from './guard';
import { wrapConstructor, wrapMethod } from './wrap';

/**
 * The requests of service workers and shared workers name no tab. Chromium's floor lets such requests out for
 * other apps on the same host name, so it must hear of this site's workers before they run.
 */
export function announceWorkers(guard: Guard): void {
  if (typeof ServiceWorkerContainer !== 'undefined') {
    wrapMethod(ServiceWorkerContainer.prototype, 'register', (register, container, args) =>
      guard.announceWorker().then(() => Reflect.apply(register, container, args)),
    );
  }
  if (typeof SharedWorker === 'undefined') return;
  wrapConstructor(
    'SharedWorker',
    (target, args: [string | URL, (string | WorkerOptions)?], newTarget): object => {
      const announced = guard.announceWorker();
      const address = String(args[0]);
      const start = (): SharedWorker => Reflect.construct(target, [address, args[1]], newTarget);
      // The site's own file can start at once. Code that the page made up waits.
      return URL.parse(address, document.baseURI)?.protocol.startsWith('http')
        ? start()
        : standIn(announced.then(start));
    },
  );
}

/** Its port keeps what is posted to it until the worker is there. */
function standIn(started: Promise<SharedWorker>): object {
  const { port1, port2 } = new MessageChannel();
  const worker = Object.assign(new EventTarget(), { port: port1, onerror: null as EventListener | null });
  const fail = (): void => void worker.dispatchEvent(new Event('error'));
  worker.addEventListener('error', (event) => worker.onerror?.(event));
  started.then((real) => {
    real.onerror = fail;
    real.port.onmessage = ({ data, ports }) => port2.postMessage(data, [...ports]);
    port2.onmessage = ({ data, ports }) => real.port.postMessage(data, [...ports]);
  }, fail);
  return worker;
}
