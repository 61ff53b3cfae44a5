/** A few places that agents wait for, in order. One agent can hold only half of them. */
export class Places {
  readonly #holders: string[] = [];
  readonly #waiting = new Set<{ agent: string; admit(): void }>();

  constructor(private readonly count: number) {}

  /** `work` calls `enter` if it turns out to need a place, as often as it likes, and keeps it until it settles. */
  async offer<Result>(agent: string, work: (enter: () => Promise<void>) => Promise<Result>): Promise<Result> {
    let entered: Promise<void> | undefined;
    const enter = (): Promise<void> =>
      (entered ??= new Promise((admit) => {
        this.#waiting.add({ agent, admit });
        this.#admit();
      }));
    try {
      return await work(enter);
    } finally {
      void entered?.then(() => {
        this.#holders.splice(this.#holders.indexOf(agent), 1);
        this.#admit();
      });
    }
  }

  #admit(): void {
    for (const waiter of this.#waiting) {
      if (this.#holders.length >= this.count) return;
      if (this.#holders.filter((agent) => agent === waiter.agent).length >= this.count / 2) continue;
      this.#waiting.delete(waiter);
      this.#holders.push(waiter.agent);
      waiter.admit();
    }
  }
}
