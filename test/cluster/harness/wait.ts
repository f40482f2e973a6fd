import { setTimeout as sleep } from 'node:timers/promises';

/** Far above any honest wait, so that a busy machine does not fail a scenario. */
const PATIENCE_SECONDS = 150;

export function pause(seconds: number): Promise<void> {
  return sleep(seconds * 1000);
}

/** Polls until `look` gives something truthy. */
export async function until<T>(what: string, look: () => T | Promise<T>): Promise<NonNullable<T>> {
  for (const end = Date.now() + PATIENCE_SECONDS * 1000; Date.now() < end; await pause(0.4)) {
    const found = await look();
    if (found) {
      return found;
    }
  }
  throw new Error(`Waited ${PATIENCE_SECONDS} s for ${what}`);
}
