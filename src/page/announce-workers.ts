import type { Guard } from './guard';

/** Chromium's floor must know of a worker before its first request, as such requests name no tab. */
export function announceWorkers(guard: Guard): void {
  const announce = (): void => void guard.send({ type: 'service-worker' });
  if (typeof ServiceWorkerContainer !== 'undefined') {
    const { prototype } = ServiceWorkerContainer;
    prototype.register = new Proxy(prototype.register, {
      apply(register, container, args): Promise<ServiceWorkerRegistration> {
        announce();
        return Reflect.apply(register, container, args);
      },
    });
  }
}
