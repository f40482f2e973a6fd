/**
 * What the library keeps on a construct. It is stored under a registered symbol, so that two loaded copies of the
 * package see the same state.
 */
export class SharedState<T> {
  private readonly key: symbol;

  constructor(name: string) {
    this.key = Symbol.for(`cdk8s-lifecycle.${name}`);
  }

  public get(holder: object): T | undefined {
    return (holder as Record<symbol, T | undefined>)[this.key];
  }

  public set(holder: object, value: T): T {
    Object.defineProperty(holder, this.key, { value, configurable: true });
    return value;
  }

  public getOrCreate(holder: object, create: () => T): T {
    return this.get(holder) ?? this.set(holder, create());
  }
}
