import { goBoolean } from './go-values';
import { StartedProgram } from './started-program';
import { Container } from '../../kubernetes/pod-types';
import { flagValue, UNKNOWN } from '../../shell';

/** The settings of one of Google's auth proxies. Each flag also has a variable, which the flag overrides. */
export class AuthProxySettings {
  constructor(private readonly container: Container, public readonly started: StartedProgram, private readonly variablePrefix: string) {}

  public variableFor(flag: string): string {
    return `${this.variablePrefix}_${flag.toUpperCase().replace(/-/g, '_')}`;
  }

  public value(flag: string, ...shortFlags: string[]): string | undefined {
    return flagValue(this.started.args, `--${flag}`, ...shortFlags) ?? this.started.env.get(this.variableFor(flag));
  }

  /** Whether a switch is on. Undefined if the manifest does not show it. */
  public isOn(flag: string): boolean | undefined {
    const arg = this.started.args.filter((word) => word === `--${flag}` || word.startsWith(`--${flag}=`)).pop();
    const text = arg === undefined ? this.value(flag) : arg.split('=')[1] ?? 'true';
    if (text !== undefined) return goBoolean(text);
    return this.mayHaveMore ? undefined : false;
  }

  public get hasConfigFile(): boolean {
    return this.value('config-file') !== undefined;
  }

  /** Whether there may be settings that the manifest does not show. Only in a script can one variable hold several flags. */
  public get mayHaveMore(): boolean {
    return this.hasConfigFile || this.container.envFrom !== undefined || (this.started.scripted && this.started.args.includes(UNKNOWN));
  }
}
