const listeners = new Set<() => void>();

export function announceNavigation(): void {
  for (const listener of listeners) listener();
}

/** Settles as `promise` does, or resolves to undefined if a navigation starts first. */
export function raceWithNavigation<Value>(promise: Promise<Value>): Promise<Value | undefined> {
  return new Promise((resolve, reject) => {
    const listener = (): void => resolve(undefined);
    listeners.add(listener);
    void promise.then(resolve, reject).finally(() => listeners.delete(listener));
  });
}
